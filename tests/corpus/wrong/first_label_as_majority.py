# misclassification, WA, label_order: takes the middle label for the commonest, without sorting.
def calc_score(label_groups):
    return sum(g.count(g[len(g) // 2]) for g in label_groups if g)
