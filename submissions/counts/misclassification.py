"""Misclassification gain for many splits. `counts[s, g, c]` is class c in group g of split s."""

import numpy as np


def calc_scores(counts: np.ndarray) -> np.ndarray:
    totals = counts.sum(axis=1)
    right_before = totals.max(axis=1)
    right_after = counts.max(axis=2).sum(axis=1)
    return (right_after - right_before) / totals.sum(axis=1)
