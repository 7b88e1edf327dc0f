"""The third part is missing."""

from collections import Counter
from math import log2


def entropy(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def info_gain(label_groups):
    node = [label for group in label_groups for label in group]
    gain = entropy(node)
    for group in label_groups:
        gain -= len(group) / len(node) * entropy(group)
    return gain
