# info_gain, WA, one_group: the return is indented too far.
from math import log2


def entropy(g):
    return -sum(g.count(c) / len(g) * log2(g.count(c) / len(g)) for c in set(g))


def calc_score(label_groups):
    node = sum(label_groups, [])
    gain = entropy(node)
    for g in label_groups:
        gain -= len(g) / len(node) * entropy(g)
        return gain
    return gain
