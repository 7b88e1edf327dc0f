# info_gain, WA, coarse_scores: rounds the gain to two places.
from math import log2


def entropy(g):
    return -sum(g.count(c) / len(g) * log2(g.count(c) / len(g)) for c in set(g))


def calc_score(label_groups):
    node = sum(label_groups, [])
    return round(entropy(node) - sum(len(g) / len(node) * entropy(g) for g in label_groups), 2)
