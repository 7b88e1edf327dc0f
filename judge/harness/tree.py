"""A finished decision tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import nan
from typing import NamedTuple

import numpy as np

from judge.harness.folds import Rows
from judge.harness.thresholds import Values, goes_second

NO_LABEL = -1
_ROWS_AT_ONCE = 10_000  # So that their cells stay in the CPU's cache.


@dataclass(slots=True)
class TreeNode:
    counts: list[int]
    """Training rows of each class. All zero in a branch that no training row took."""
    label: int = NO_LABEL
    """A leaf's class, as an index."""
    attribute: int = -1
    threshold: float | None = None
    """Rows below it go to the first child. None for a leaf or a discrete attribute."""
    children: Sequence[int] = ()
    """Places in the tree, one for each group. Empty groups may share one."""


Tree = list[TreeNode]
"""The nodes depth first, from the root. Being flat, a tree of any depth needs no recursion."""


class TreeSize(NamedTuple):
    """Of one tree, or the mean of several."""

    nodes: float
    leaves: float
    depth: float


class Predictor:
    """A tree as arrays, down which many rows go at once."""

    def __init__(self, tree: Tree) -> None:
        self.labels = np.fromiter([node.label for node in tree], np.intp, len(tree))
        self._is_leaf = self.labels != NO_LABEL
        places = np.flatnonzero(~self._is_leaf)
        splits = [tree[place] for place in places.tolist()]
        self._attributes = np.zeros(len(tree), dtype=np.intp)
        self._attributes[places] = [node.attribute for node in splits]
        self._thresholds = np.zeros(len(tree))
        self._thresholds[places] = [nan if n.threshold is None else n.threshold for n in splits]
        self._has_discrete = bool(np.isnan(self._thresholds).any())

        children = [node.children for node in splits]
        self._children = np.fromiter(chain.from_iterable(children), np.intp)
        widths = np.zeros(len(tree), dtype=np.intp)
        widths[places] = list(map(len, children))
        self._first_children = widths.cumsum() - widths

    def leaves(self, cells: Values) -> Rows:
        """The place of the leaf where each row ends. `cells` is like a dataset's.

        A row whose discrete cell is NaN or −1, a value unseen in training, ends at that split.
        """
        blocks = np.array_split(cells, 1 + len(cells) // _ROWS_AT_ONCE)
        return np.concatenate([self._descend(np.ascontiguousarray(block)) for block in blocks])

    def _descend(self, cells: Values) -> Rows:
        ends = np.zeros(len(cells), dtype=np.intp)
        rows, places = np.arange(len(cells)), ends.copy()
        while len(going := (~self._is_leaf.take(places)).nonzero()[0]):
            rows, places = rows.take(going), places.take(going)
            values = cells.take(rows * cells.shape[1] + self._attributes.take(places))
            thresholds = self._thresholds.take(places)
            groups = goes_second(values, thresholds)
            if self._has_discrete:
                groups = np.where(np.isnan(thresholds), values, groups)
                seen = groups >= 0
                rows, places, groups = rows[seen], places[seen], groups[seen].astype(np.intp)
            ends[rows] = places = self._children.take(self._first_children.take(places) + groups)
        return ends


def size_of(tree: Tree) -> TreeSize:
    nodes = 1 + sum(len(node.children) for node in tree)
    return TreeSize(nodes, nodes - sum(bool(node.children) for node in tree), max(depths(tree)))


def depths(tree: Tree) -> list[int]:
    found = [0] * len(tree)
    for place, node in enumerate(tree):
        for child in set(node.children):
            found[child] = found[place] + 1
    return found
