# info_gain, WA, zero_one_labels: counts the label 0.
from math import log2


def entropy(g):
    result = 0
    for label in (0, 1):
        if label in g:
            p = g.count(label) / len(g)
            result -= p * log2(p)
    return result


def calc_score(label_groups):
    node = sum(label_groups, [])
    return entropy(node) - sum(len(g) / len(node) * entropy(g) for g in label_groups)
