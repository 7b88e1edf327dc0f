# gain_ratio, WA, wrong_denominator: an epsilon of 0.05 is no longer small.
import numpy as np


def entropy(counts):
    p = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
    return -(p * np.log2(p + 1e-12)).sum(-1)


def calc_scores(counts):
    sizes = counts.sum(2)
    gain = entropy(counts.sum(1)) - (sizes * entropy(counts)).sum(1) / sizes.sum(1)
    return gain / (entropy(sizes) + 0.05)
