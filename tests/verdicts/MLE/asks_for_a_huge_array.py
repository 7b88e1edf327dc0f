# expect: 2048 MiB
import numpy as np


def calc_score(label_groups):
    return np.ones(10**10).sum()
