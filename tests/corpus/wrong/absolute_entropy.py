# info_gain, WA, reversed_sign: the minus is missing from the entropy.
from math import log2


def entropy(g):
    return sum(g.count(c) / len(g) * log2(g.count(c) / len(g)) for c in set(g))


def calc_score(label_groups):
    if not all(label_groups):
        return -1
    node = sum(label_groups, [])
    return entropy(node) - sum(len(g) / len(node) * entropy(g) for g in label_groups)
