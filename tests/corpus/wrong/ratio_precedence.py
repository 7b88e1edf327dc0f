# gain_ratio, WA, no_parent_term: brackets are missing, so only the last term is divided.
from math import log2


def entropy(counts):
    return -sum(c / sum(counts) * log2(c / sum(counts)) for c in counts if c)


def calc_score(label_groups):
    table = [[g.count(1), g.count(-1)] for g in label_groups]
    sizes = [sum(row) for row in table]
    before = entropy([sum(row[0] for row in table), sum(row[1] for row in table)])
    after = sum(sum(row) * entropy(row) for row in table) / sum(sizes)
    return before - after / (entropy(sizes) + 1e-9)
