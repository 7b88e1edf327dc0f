"""Right, by the textbook."""

from math import log2


def entropy(labels):
    shares = [labels.count(label) / len(labels) for label in set(labels)]
    return -sum(share * log2(share) for share in shares)


def calc_score(label_groups):
    node = [label for group in label_groups for label in group]
    return entropy(node) - sum(len(group) / len(node) * entropy(group) for group in label_groups)
