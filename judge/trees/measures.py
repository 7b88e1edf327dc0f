"""What a tree's class counts say: each node's class shares, and each attribute's importance."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from judge.harness.tree import Tree


def class_shares(tree: Tree) -> NDArray[np.float64]:
    """Nodes × classes. A branch that no training row took has its parent's shares."""
    counts = _counts(tree)
    if (untrained := ~counts.any(axis=1)).any():
        counts[untrained] = counts[_parents(tree)[untrained]]
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def importances(tree: Tree, attribute_count: int) -> NDArray[np.float64]:
    """Each attribute's share of the information that the tree's splits gain.

    A submission's own scores may have any scale and sign, so they could not be added up.
    """
    counts, shares = _counts(tree), class_shares(tree)
    bits = -(counts * np.log2(shares, out=np.zeros_like(shares), where=shares > 0)).sum(axis=1)
    gains = bits - np.bincount(_parents(tree)[1:], bits[1:], minlength=len(tree))
    splits = [place for place, node in enumerate(tree) if node.children]
    totals = np.zeros(attribute_count)
    np.add.at(totals, [tree[place].attribute for place in splits], gains[splits].clip(0))
    return totals / (totals.sum() or 1)


def _counts(tree: Tree) -> NDArray[np.float64]:
    counts = np.fromiter(chain.from_iterable(node.counts for node in tree), float)
    return counts.reshape(len(tree), -1)


def _parents(tree: Tree) -> NDArray[np.intp]:
    parents = np.zeros(len(tree), dtype=np.intp)
    children = [child for node in tree for child in node.children]
    parents[children] = np.arange(len(tree)).repeat([len(node.children) for node in tree])
    return parents
