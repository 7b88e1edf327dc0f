# gain_ratio, WA, one_sided_wins: takes 0 / 0 for 1.
from math import log2


def entropy(counts):
    return -sum(c / sum(counts) * log2(c / sum(counts)) for c in counts if c)


def calc_score(label_groups):
    node = sum(label_groups, [])
    gain = entropy([node.count(1), node.count(-1)])
    for g in label_groups:
        gain -= len(g) / len(node) * entropy([g.count(1), g.count(-1)])
    return (gain + 1e-9) / (entropy([len(g) for g in label_groups]) + 1e-9)
