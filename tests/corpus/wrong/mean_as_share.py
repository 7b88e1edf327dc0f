# info_gain, WA, zero_one_labels: takes the mean label for the share of positives.
from math import log2


def entropy(g):
    p = sum(g) / len(g) if g else 0
    return 0 if p <= 0 or p >= 1 else -p * log2(p) - (1 - p) * log2(1 - p)


def calc_score(label_groups):
    node = sum(label_groups, [])
    return entropy(node) - sum(len(g) / len(node) * entropy(g) for g in label_groups)
