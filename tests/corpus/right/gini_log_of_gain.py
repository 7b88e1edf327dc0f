# gini: the logarithm of the gain, with a very low score for a one-sided split.
import math
from collections import Counter


def purity(labels):
    return sum(c * c for c in Counter(labels).values()) / len(labels)


def calc_score(label_groups):
    parts = list(filter(None, label_groups))
    if len(parts) <= 1:
        return -1e9
    node = [y for part in parts for y in part]
    return math.log((sum(map(purity, parts)) - purity(node)) / len(node) + 1e-10)
