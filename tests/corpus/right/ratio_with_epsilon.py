# gain_ratio: an epsilon in the denominator.
import math
from collections import Counter


def entropy(counts):
    total = sum(counts)
    return -sum(c / total * math.log2(c / total) for c in counts if c)


def calc_score(label_groups):
    sizes = [len(g) for g in label_groups]
    gain = entropy(Counter(y for g in label_groups for y in g).values())
    for g in label_groups:
        gain -= len(g) / sum(sizes) * entropy(Counter(g).values())
    return gain / (entropy(sizes) + 1e-6)
