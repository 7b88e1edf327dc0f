# info_gain, WA, other_criterion: Gini gain.
def impurity(g):
    return 1 - sum((g.count(c) / len(g)) ** 2 for c in set(g))


def calc_score(label_groups):
    node = sum(label_groups, [])
    return impurity(node) - sum(len(g) / len(node) * impurity(g) for g in label_groups)
