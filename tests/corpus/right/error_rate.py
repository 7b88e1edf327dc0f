# misclassification: minus the weighted error rate.
def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    error = 0.0
    for g in label_groups:
        if len(g) > 0:
            error += len(g) / n * (1 - max(g.count(c) for c in set(g)) / len(g))
    return -error
