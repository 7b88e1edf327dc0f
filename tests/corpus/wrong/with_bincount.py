# gini, RE, zero_one_labels: bincount cannot count −1.
import numpy as np


def calc_score(label_groups):
    return sum((np.bincount(g) ** 2).sum() / len(g) for g in label_groups if g)
