"""A finished decision tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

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
    """Places in the tree, one for each group. Empty groups may share one."""


Tree = list[TreeNode]
"""The nodes depth first, from the root. Being flat, a tree of any depth needs no recursion."""


class TreeSize(NamedTuple):
    """Of one tree, or the mean of several."""

    nodes: float
    leaves: float
    depth: float


def vote(counts: list[int], rand: Rand) -> int:
    """The commonest class. Only a tie takes a draw."""
    most = max(counts)
    return counts.index(most) if counts.count(most) == 1 else votes(counts, 1, rand)[0]


def votes(counts: list[int], times: int, rand: Rand) -> list[int]:
    tied = commonest(counts)
    return tied * times if len(tied) == 1 else [tied[draw % len(tied)] for draw in rand.take(times)]


def commonest(counts: list[int]) -> list[int]:
    most = max(counts)
    return [label for label, count in enumerate(counts) if count == most]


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


def size_of(tree: Tree) -> TreeSize:
    nodes = 1 + sum(len(node.children) for node in tree)
    return TreeSize(nodes, nodes - sum(bool(node.children) for node in tree), max(depths(tree)))


def depths(tree: Tree) -> list[int]:
    found = [0] * len(tree)
    for place, node in enumerate(tree):
        for child in set(node.children):
            found[child] = found[place] + 1
    return found
