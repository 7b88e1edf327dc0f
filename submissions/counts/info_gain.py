"""Information gain for many splits at once. `counts[s, g, c]` is class c in group g of split s.

With f(n) = n × log2(n), a group of n rows holds f(n) − Σ f(count) bits in all. That needs no
division, and logarithms of whole numbers only, which a table can hold.
"""

from functools import cache
from math import log2

import numpy as np


def calc_scores(counts: np.ndarray) -> np.ndarray:
    counts = counts.T  # Classes, groups, splits: the order in memory, which `take` is quick in.
    group_sizes, totals = counts.sum(axis=0), counts.sum(axis=1)
    sizes = totals.sum(axis=0)
    f = n_log_n(1 << int(sizes.max()).bit_length()).take
    before = f(sizes) - f(totals).sum(axis=0)
    after = (f(group_sizes) - f(counts).sum(axis=0)).sum(axis=0)
    return (before - after) / sizes


@cache
def n_log_n(length: int) -> np.ndarray:
    # `math.log2` rather than numpy's, whose last bit depends on the processor.
    return np.array([0.0] + [n * log2(n) for n in range(1, length)])
