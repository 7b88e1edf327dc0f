# info_gain, WA, large_groups: a share under 1% counts as none.
from math import log2


def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    score = 0
    for g in label_groups:
        for c in (-1, 1):
            p = g.count(c) / max(len(g), 1)
            if p > 0.01:
                score += len(g) / n * p * log2(p)
    return score
