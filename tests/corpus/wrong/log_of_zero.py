# info_gain, BAD_SCORE, log_of_zero: 0 × log 0 is NaN in numpy.
import numpy as np


def calc_score(label_groups):
    score = 0.0
    for g in filter(None, label_groups):
        p = np.array([g.count(-1), g.count(1)]) / len(g)
        score += len(g) * np.sum(p * np.log2(p))
    return score
