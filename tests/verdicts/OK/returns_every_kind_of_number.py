from fractions import Fraction
from itertools import cycle
from math import inf

import numpy as np

kinds = cycle(
    [int, bool, Fraction, np.float32, np.int8, np.bool_, lambda n: n * 10**400, lambda _: -inf]
)


def calc_score(label_groups):
    return next(kinds)(all(label_groups))
