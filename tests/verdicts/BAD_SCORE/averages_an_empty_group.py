# expect: NaN
# expect: calc_score([[1, -1], []])
# expect: empty group is the cause
import numpy as np


def calc_score(label_groups):
    return sum(abs(np.mean(group)) for group in label_groups)
