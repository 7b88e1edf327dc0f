"""Gini gain for many splits at once. `counts[s, g, c]` is class c in group g of split s."""

import numpy as np


def calc_scores(counts: np.ndarray) -> np.ndarray:
    totals = counts.sum(axis=1)
    return (purity(counts).sum(axis=1) - purity(totals)) / totals.sum(axis=1)


def purity(counts: np.ndarray) -> np.ndarray:
    """A group's size times (1 − Gini), over the last axis. An empty group has none."""
    return (counts * counts).sum(axis=-1) / np.maximum(counts.sum(axis=-1), 1)
