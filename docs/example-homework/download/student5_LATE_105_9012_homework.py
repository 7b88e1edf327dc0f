"""Right, and within an extension."""

import math


def entropy(labels):
    bits = 0.0
    for label in set(labels):
        share = labels.count(label) / len(labels)
        bits -= share * math.log2(share)
    return bits


def info_gain(label_groups):
    node = [label for group in label_groups for label in group]
    return entropy(node) - sum(len(group) * entropy(group) for group in label_groups) / len(node)


def gain_ratio(label_groups):
    split = entropy([number for number, group in enumerate(label_groups) for _ in group])
    return info_gain(label_groups) / split if split > 0 else 0.0
