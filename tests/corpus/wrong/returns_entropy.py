# info_gain, WA, reversed_sign: returns the entropy that is left.
from math import log2


def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    return sum(-g.count(c) / n * log2(g.count(c) / len(g)) for g in label_groups for c in set(g))
