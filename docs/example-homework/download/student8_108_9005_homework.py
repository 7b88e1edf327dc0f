"""The third part has its sign reversed."""

from math import log2


def entropy(labels):
    counts = [labels.count(label) for label in set(labels)]
    return sum(count * log2(len(labels) / count) for count in counts) / max(1, len(labels))


def info_gain(label_groups):
    node = [label for group in label_groups for label in group]
    gain = entropy(node)
    for group in label_groups:
        gain -= len(group) / len(node) * entropy(group)
    return gain


def gain_ratio(label_groups):
    split = entropy([number for number, group in enumerate(label_groups) for _ in group])
    return -info_gain(label_groups) / split if split > 0 else 0.0
