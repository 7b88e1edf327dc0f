# gain_ratio, WA, no_parent_term: leaves out the node's entropy, which a ratio cannot do.
from math import inf, log2


def entropy(counts):
    return -sum(c / sum(counts) * log2(c / sum(counts)) for c in counts if c)


def calc_score(label_groups):
    sizes = [len(g) for g in label_groups]
    if 0 in sizes:
        return -inf
    after = sum(len(g) * entropy([g.count(1), g.count(-1)]) for g in label_groups) / sum(sizes)
    return -after / entropy(sizes)
