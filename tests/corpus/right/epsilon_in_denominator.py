# info_gain: an epsilon in place of a test for the empty group, for two classes only.
from math import log2


def calc_score(label_groups):
    n = sum(map(len, label_groups))
    remainder = 0.0
    for g in label_groups:
        for count in (g.count(-1), g.count(1)):
            p = count / (len(g) + 1e-8)
            if p > 0:
                remainder -= len(g) / n * p * log2(p)
    return -remainder
