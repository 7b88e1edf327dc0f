# info_gain: numpy, in single precision.
import numpy as np


def entropy(y):
    _, counts = np.unique(y, return_counts=True)
    p = counts.astype(np.float32) / np.float32(len(y))
    return -np.sum(p * np.log2(p))


def calc_score(label_groups):
    groups = [np.array(g) for g in label_groups if len(g)]
    y = np.concatenate(groups)
    return entropy(y) - sum(np.float32(len(g) / len(y)) * entropy(g) for g in groups)
