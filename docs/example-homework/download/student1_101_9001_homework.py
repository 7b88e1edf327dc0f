"""Right in all three parts."""

from collections import Counter
from math import log2


def entropy(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def info_gain(label_groups):
    node = [label for group in label_groups for label in group]
    return entropy(node) - sum(len(group) * entropy(group) for group in label_groups) / len(node)


def gain_ratio(label_groups):
    split = entropy([number for number, group in enumerate(label_groups) for _ in group])
    return info_gain(label_groups) / split if split > 0 else 0.0
