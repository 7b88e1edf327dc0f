# misclassification, WA, earlier_calls: it returns the best score yet, which soon stops changing.
best = 0


def calc_score(label_groups):
    global best
    right = sum(max(g.count(1), g.count(-1)) for g in label_groups)
    best = max(best, right / sum(map(len, label_groups)))
    return best
