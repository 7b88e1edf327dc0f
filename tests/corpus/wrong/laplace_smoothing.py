# info_gain, WA, None: adds one to every count.
from math import log2


def entropy(g):
    shares = [(g.count(c) + 1) / (len(g) + 2) for c in (-1, 1)]
    return -sum(p * log2(p) for p in shares)


def calc_score(label_groups):
    n = sum(map(len, label_groups))
    return -sum(len(g) / n * entropy(g) for g in label_groups)
