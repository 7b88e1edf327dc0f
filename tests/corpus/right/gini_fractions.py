# gini: exact fractions, and −1 for a one-sided split.
from fractions import Fraction


def gini(labels):
    return 1 - sum(Fraction(labels.count(c), len(labels)) ** 2 for c in set(labels))


def calc_score(label_groups):
    groups = [g for g in label_groups if g]
    if len(groups) == 1:
        return -1
    node = [y for g in groups for y in g]
    return gini(node) - sum(Fraction(len(g), len(node)) * gini(g) for g in groups)
