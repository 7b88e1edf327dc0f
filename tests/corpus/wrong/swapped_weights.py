# gini, WA, swapped_weights: each group has the other's weight.
def gini(g):
    return 1 - (g.count(1) / len(g)) ** 2 - (g.count(-1) / len(g)) ** 2 if g else 0


def calc_score(label_groups):
    a, b = label_groups
    w = len(a) / (len(a) + len(b))
    return gini(a + b) - (1 - w) * gini(a) - w * gini(b)
