"""Gain ratio for many splits at once. `counts[s, g, c]` is class c in group g of split s."""

import numpy as np


def calc_scores(counts: np.ndarray) -> np.ndarray:
    group_sizes = counts.sum(axis=2)
    weights = group_sizes / group_sizes.sum(axis=1, keepdims=True)
    gains = entropy(counts.sum(axis=1)) - (weights * entropy(counts)).sum(axis=1)
    split_information = entropy(group_sizes)
    return gains / np.where(split_information > 0, split_information, np.inf)


def entropy(counts: np.ndarray) -> np.ndarray:
    """Over the last axis. An empty group has none."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return -(shares * np.log2(np.where(counts > 0, shares, 1))).sum(axis=-1)
