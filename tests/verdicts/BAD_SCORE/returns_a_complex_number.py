# expect: not a real number
import numpy as np


def calc_score(label_groups):
    return np.complex128(1j)
