# info_gain: as a percentage of the node's entropy, and minus infinity for a one-sided split.
from math import inf, log2


def h(labels):
    return sum(
        -labels.count(k) / len(labels) * log2(labels.count(k) / len(labels)) for k in set(labels)
    )


def calc_score(label_groups):
    if sum(1 for g in label_groups if g) < 2:
        return -inf
    node = [y for g in label_groups for y in g]
    conditional = sum(len(g) * h(g) for g in label_groups) / len(node)
    return 100 * (1 - conditional / h(node))
