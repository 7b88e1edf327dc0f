# gini: the counts form, with epsilons.
import numpy as np


def calc_scores(counts):
    sizes = counts.sum(axis=2)
    p = counts / (sizes[:, :, None] + 1e-12)
    return -np.sum(sizes * (1 - np.sum(p**2, axis=2)), axis=1) / sizes.sum(axis=1)
