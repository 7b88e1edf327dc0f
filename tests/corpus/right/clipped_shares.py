# info_gain: shares clipped as for a cross-entropy loss, for two classes only.
import numpy as np


def entropy(y):
    if y.size == 0:
        return 0.0
    p = np.clip(np.mean(y > 0), 1e-7, 1 - 1e-7)
    return -(p * np.log2(p) + (1 - p) * np.log2(1 - p))


def calc_score(label_groups):
    groups = [np.asarray(g) for g in label_groups]
    parent = np.concatenate(groups)
    return entropy(parent) - np.average(
        [entropy(g) for g in groups], weights=[g.size for g in groups]
    )
