# info_gain, WA, unweighted: the plain mean of the groups' entropies.
from math import log2


def entropy(labels):
    shares = [labels.count(label) / len(labels) for label in set(labels)]
    return -sum(p * log2(p) for p in shares)


def calc_score(label_groups):
    left, right = label_groups
    return entropy(left + right) - (entropy(left) + entropy(right)) / 2
