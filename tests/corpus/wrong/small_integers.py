# gini, WA, large_groups: the squares overflow 16 bits.
import numpy as np


def calc_scores(counts):
    counts = counts.astype(np.int16)
    return ((counts * counts).sum(axis=2) / np.maximum(counts.sum(axis=2), 1)).sum(axis=1)
