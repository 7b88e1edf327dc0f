# info_gain, WA, label_order: groupby counts runs, not classes.
from itertools import groupby
from math import log2


def calc_score(label_groups):
    score = 0
    for g in label_groups:
        for _, run in groupby(g):
            count = len(list(run))
            score += count * log2(count / len(g))
    return score
