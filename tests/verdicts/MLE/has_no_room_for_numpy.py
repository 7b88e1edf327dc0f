# expect: 48 MiB
# options: --memory-limit 48
import numpy as np


def calc_score(label_groups):
    return np.float64(0)
