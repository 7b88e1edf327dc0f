"""Sending nodes' rows to their children."""

from collections.abc import Iterator, Sequence

import numpy as np

from judge.harness.node import Node, Split
from judge.harness.ranks import RankedTable


class Division:
    """Some nodes, each divided by one split. Rows keep their order.

    All the children are numbered in one sequence. Most are pure, or lie under a split that then
    loses a tie, so a child becomes a `Node` only when it is asked for.
    """

    def __init__(self, table: RankedTable, nodes: Sequence[Node], splits: Sequence[Split]) -> None:
        self._table, self._splits = table, splits
        self._lineages = [(node.unused, node.depth + 1) for node in nodes]
        self.made: dict[int, Node] = {}

        row_sets = [node.rows for node in nodes]
        rows = np.concatenate(row_sets)
        sizes = np.array(list(map(len, row_sets)))
        attributes = np.array([split.attribute for split in splits])
        thresholds = np.array([split.threshold for split in splits]).repeat(sizes)
        values = table.columns.take((attributes * len(table.labels)).repeat(sizes) + rows)
        groups = ~(values < thresholds)  # Written as "not below", which sends a gap second.
        if not (continuous := table.continuous[attributes]).all():
            groups = np.where(continuous.repeat(sizes), groups, values).astype(np.intp)
        self._widths = table.split_widths[attributes]
        ends = self._widths.cumsum()
        children = (ends - self._widths).repeat(sizes) + groups

        self._firsts = [0, *ends.tolist()]
        cells = children * table.class_count + table.labels.take(rows)
        counts = np.bincount(cells, minlength=self._firsts[-1] * table.class_count)
        self._counts = counts.reshape(-1, table.class_count)
        self._sizes = self._counts.sum(axis=1)
        self._edges = [0, *self._sizes.cumsum().tolist()]
        # numpy's stable sort is a radix sort for narrow integers.
        narrow = children.astype(np.min_scalar_type(self._firsts[-1]))
        self._rows = rows.take(narrow.argsort(kind="stable"))

    def children(self, owner: int) -> list[Node]:
        """Those of the node at this index."""
        numbers = range(self._firsts[owner], self._firsts[owner + 1])
        return [self.made.get(number) or self._child(owner, number) for number in numbers]

    def impure_children(self) -> Iterator[tuple[int, int, Node]]:
        """Each with its owner's index and its own number."""
        numbers = np.flatnonzero(self._counts.max(axis=1) < self._sizes)
        owners = np.arange(len(self._widths)).repeat(self._widths)[numbers]
        for owner, number in zip(owners.tolist(), numbers.tolist(), strict=True):
            yield owner, number, self._child(owner, number)

    def _child(self, owner: int, number: int) -> Node:
        unused, depth = self._lineages[owner]
        if self._splits[owner].discrete:
            place = self._table.discrete_places[self._splits[owner].attribute]
            unused = unused[:place] + b"\0" + unused[place + 1 :]
        # A copy, or a small child would keep all its parent's rows while it waits its turn.
        rows = self._rows[self._edges[number] : self._edges[number + 1]].copy()
        return Node(rows, self._counts[number].tolist(), unused, depth)
