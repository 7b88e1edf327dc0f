"""Right, and the same code as the first student's."""

from collections import Counter
from math import log2


def entropy(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def info_gain(label_groups):
    rows = [label for group in label_groups for label in group]
    return entropy(rows) - sum(len(group) * entropy(group) for group in label_groups) / len(rows)


def gain_ratio(label_groups):
    split = entropy([number for number, group in enumerate(label_groups) for _ in group])
    return info_gain(label_groups) / split if split > 0 else 0.0
