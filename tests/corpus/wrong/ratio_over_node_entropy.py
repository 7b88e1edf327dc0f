# gain_ratio, WA, wrong_denominator: divided by the entropy of the labels.
from math import log2


def entropy(g):
    return -sum(g.count(c) / len(g) * log2(g.count(c) / len(g)) for c in set(g))


def calc_score(label_groups):
    node = sum(label_groups, [])
    gain = entropy(node) - sum(len(g) / len(node) * entropy(g) for g in label_groups)
    return gain / entropy(node)
