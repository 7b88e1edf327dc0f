"""A finished decision tree."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.data.dataset import Dataset
from judge.harness.folds import Rows
from judge.harness.thresholds import goes_second


@dataclass(slots=True)
class TreeNode:
    counts: list[int]
    """Training rows of each class. All zero in a branch that no training row took."""
    label: int = -1
    """A leaf's class, as an index."""
    attribute: int = -1
    threshold: float | None = None
    """Rows below it go to the first child. None for a leaf or a discrete attribute."""
    children: list[int] = field(default_factory=list)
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
        self.labels = np.array([node.label for node in tree])
        self._attributes = np.array([node.attribute for node in tree])
        self._thresholds = np.array([node.threshold for node in tree], dtype=float)
        self._children = np.array([child for node in tree for child in node.children], dtype=int)
        self._first_children = np.cumsum([0] + [len(node.children) for node in tree])

    def leaves(self, cells: NDArray[np.float64]) -> Rows:
        """The place of the leaf where each row ends. `cells` is like a dataset's.

        A row whose discrete cell is NaN or −1, a value unseen in training, ends at that split.
        """
        places = np.zeros(len(cells), dtype=np.intp)
        rows = np.arange(len(cells))
        while len(rows := rows[self._attributes[places[rows]] >= 0]):
            at = places[rows]
            values, thresholds = cells[rows, self._attributes[at]], self._thresholds[at]
            groups = np.where(np.isnan(thresholds), values, goes_second(values, thresholds))
            rows, at, groups = rows[known := groups >= 0], at[known], groups[known].astype(int)
            places[rows] = self._children[self._first_children[at] + groups]
        return places


def leaves_reached(tree: Tree, dataset: Dataset, rows: Rows) -> Rows:
    return Predictor(tree).leaves(dataset.cells[rows])


def size_of(tree: Tree) -> TreeSize:
    nodes = 1 + sum(len(node.children) for node in tree)
    return TreeSize(nodes, nodes - sum(bool(node.children) for node in tree), max(depths(tree)))


def depths(tree: Tree) -> list[int]:
    found = [0] * len(tree)
    for place, node in enumerate(tree):
        for child in set(node.children):
            found[child] = found[place] + 1
    return found
