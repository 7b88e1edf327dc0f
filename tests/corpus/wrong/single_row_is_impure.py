# info_gain, WA, tiny_groups: gives a group of one row the entropy 1.
from math import log2


def entropy(g):
    if len(g) <= 1:
        return 1
    return -sum(g.count(c) / len(g) * log2(g.count(c) / len(g)) for c in set(g))


def calc_score(label_groups):
    node = sum(label_groups, [])
    return entropy(node) - sum(len(g) / len(node) * entropy(g) for g in label_groups)
