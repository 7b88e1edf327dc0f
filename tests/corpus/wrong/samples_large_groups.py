# info_gain, WA, large_groups: looks at a group's first 500 labels only.
from math import log2


def entropy(g):
    g = g[:500]
    return -sum(g.count(c) / len(g) * log2(g.count(c) / len(g)) for c in set(g))


def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    return -sum(len(g) / n * entropy(g) for g in label_groups)
