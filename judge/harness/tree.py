"""A finished decision tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from judge.data.dataset import Dataset
from judge.harness.node import Rows
from judge.harness.rand import Rand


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
    """Places in the tree, one for each group. Empty for a leaf."""


Tree = list[TreeNode]
"""The nodes depth first, from the root. Being flat, a tree of any depth needs no recursion."""


def vote(counts: list[int], rand: Rand) -> int:
    """The commonest class. Only a tie takes a draw."""
    most = max(counts)
    if counts.count(most) == 1:
        return counts.index(most)
    tied = [label for label, count in enumerate(counts) if count == most]
    return tied[rand.below(len(tied))]


def leaves_reached(tree: Tree, dataset: Dataset, rows: Rows) -> Iterator[int]:
    """The place of the leaf where each of these rows ends."""
    for cells in dataset.cells[rows]:
        values = cells.tolist()
        place = 0
        while (node := tree[place]).children:
            value = values[node.attribute]
            group = int(value) if node.threshold is None else not value < node.threshold
            place = node.children[group]
        yield place


def depths(tree: Tree) -> list[int]:
    found = [0] * len(tree)
    for place, node in enumerate(tree):
        for child in node.children:
            found[child] = found[place] + 1
    return found
