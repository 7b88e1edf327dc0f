# info_gain, WA, zero_for_empty: 0 for an empty group, beside negative scores.
from math import log2


def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    score = 0
    for g in label_groups:
        if len(g) == 0:
            return 0
        for c in set(g):
            score += g.count(c) / n * log2(g.count(c) / len(g))
    return score
