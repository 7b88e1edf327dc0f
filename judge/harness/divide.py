"""Sending nodes' rows to their children."""

from collections.abc import Iterator, Sequence

import numpy as np

from judge.harness.node import Node, Split
from judge.harness.ranks import RankedTable


class Division:
    """Some nodes, each divided by one split. Rows keep their order.

    The children that have rows are numbered in one sequence. Most are pure, or lie under a split
    that then loses a tie, so a child becomes a `Node` only when it is asked for.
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

        width = table.most_groups
        keys = np.arange(0, len(nodes) * width, width).repeat(sizes) + groups
        # numpy's stable sort is a radix sort for narrow integers.
        order = keys.astype(np.min_scalar_type(len(nodes) * width)).argsort(kind="stable")
        self._rows, keys = rows.take(order), keys.take(order)
        edges = np.concatenate(([True], keys[1:] != keys[:-1], [True])).nonzero()[0]
        self._edges, self._sizes = edges.tolist(), edges[1:] - edges[:-1]
        self._owners, child_groups = np.divmod(keys[edges[:-1]], width)
        self._groups = child_groups.tolist()
        self._firsts = self._owners.searchsorted(np.arange(len(nodes) + 1)).tolist()

        slots = len(self._sizes) * table.class_count
        cells = np.arange(0, slots, table.class_count).repeat(self._sizes)
        counts = np.bincount(cells + table.labels.take(self._rows), minlength=slots)
        self._counts = counts.reshape(-1, table.class_count)

    def children(self, owner: int) -> dict[int, Node]:
        """Those of the node at this index, by group. An empty group has none."""
        return {
            self._groups[number]: self.made.get(number) or self._child(owner, number)
            for number in range(self._firsts[owner], self._firsts[owner + 1])
        }

    def impure_children(self) -> Iterator[tuple[int, int, Node]]:
        """Each with its owner's index and its own number."""
        numbers = np.flatnonzero(self._counts.max(axis=1) < self._sizes)
        for owner, number in zip(self._owners[numbers].tolist(), numbers.tolist(), strict=True):
            yield owner, number, self._child(owner, number)

    def _child(self, owner: int, number: int) -> Node:
        unused, depth = self._lineages[owner]
        if self._splits[owner].discrete:
            place = self._table.discrete_places[self._splits[owner].attribute]
            unused = unused[:place] + b"\0" + unused[place + 1 :]
        # A copy, or a small child would keep all its parent's rows while it waits its turn.
        rows = self._rows[self._edges[number] : self._edges[number + 1]].copy()
        return Node(rows, self._counts[number].tolist(), unused, depth)
