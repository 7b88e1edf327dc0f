"""Every way to split some nodes.

A continuous attribute offers a threshold after each of its distinct values in the node: halfway
to the next, or to the largest plus one. An unused discrete attribute offers one split, with a
group for each of its values. See `judge.splits.Splits` for how they are laid out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.harness.node import Node
from judge.harness.ranks import RankedTable
from judge.splits import Splits

Indices = NDArray[np.intp]


class Described(NamedTuple):
    """Of each of some splits."""

    attributes: Indices
    nodes: Indices
    thresholds: NDArray[np.float64]
    make_progress: NDArray[np.bool_]


class Candidates:
    def __init__(self, table: RankedTable, nodes: Sequence[Node], with_order: bool) -> None:
        self.table = table
        self.sizes = np.array([len(node.rows) for node in nodes], dtype=np.int32)
        self.ends = self.sizes.cumsum()
        self.starts = self.ends - self.sizes
        self.node_of = np.arange(len(nodes)).repeat(self.sizes)
        self.offsets = self.node_of * (table.gap_rank + 1)
        """At each place, what is added to a rank to make a key, so that nodes sort apart."""
        self._sort(np.concatenate([node.rows for node in nodes]), with_order)

        self.anchors = self._anchors(nodes)
        """For each split, the flat place of the last sorted row with the value that it follows."""
        self.cuts = np.add(self.anchors, 1, dtype=np.int32, casting="unsafe")
        self.divisible = (self.keys[:, self.starts] != self.keys[:, self.ends - 1]).any(axis=0)
        """Whether each node's rows differ, and some split of it makes progress."""
        if len(table.inexact):
            self._cut_by_comparison()

        edges = np.zeros(table.attribute_count * len(nodes) + 1, dtype=np.intp)
        edges[1:].reshape(-1, len(nodes))[:] = self.sizes
        bounds = self.anchors.searchsorted(edges.cumsum())
        self.firsts = bounds[:-1]
        """For each segment, the index of its first split."""
        self.split_counts = (bounds[1:] - self.firsts).astype(np.int32)

    def splits(self) -> Splits:
        """What a scorer is told."""
        table = self.table
        numbers = self.sizes, table.group_counts, self.split_counts, self.cuts, self._group_sizes()
        arrays = (*numbers, self.order, self.labels, self.sorted_labels)
        return Splits(table.class_count, *[array.ravel().data for array in arrays])

    def describe(self, splits: Indices) -> Described:
        table, anchors = self.table, self.anchors[splits]
        attributes, places = np.divmod(anchors, len(self.node_of))
        nodes, offsets = self.node_of[places], self.offsets[places]
        # After a node's largest value comes a gap, or another node's key, or the row's end.
        above = np.minimum(self.keys.take(anchors + 1, mode="clip") - offsets, table.gap_rank)
        above[places == len(self.node_of) - 1] = table.gap_rank
        low = table.levels[attributes, self.keys.take(anchors) - offsets]
        high = table.levels[attributes, above]
        with np.errstate(over="ignore"):
            thresholds = (low + np.where(np.isnan(high), low + 1, high)) / 2

        cuts = self.cuts[splits] - (anchors - places)
        progress = (self.starts[nodes] < cuts) & (cuts < self.ends[nodes])
        discrete = ~table.continuous[attributes]
        thresholds[discrete] = 0
        return Described(attributes, nodes, thresholds, progress | discrete)

    def _sort(self, rows: Indices, with_order: bool) -> None:
        """Lay out the segments, by packing (node, rank, what to carry along) into one integer.

        Sorting those is quicker in numpy than handing each attribute's order down to the children.
        """
        table = self.table
        self.labels = table.labels.take(rows)
        carried = np.arange(len(rows)) if with_order else self.labels
        bits = ((len(rows) if with_order else table.class_count) - 1).bit_length()
        largest = int(self.offsets[-1]) + table.gap_rank + 1 << bits
        dtype: type[np.signedinteger] = np.int32 if largest < 1 << 31 else np.int64

        keys = table.ranks.take(rows, axis=1, mode="wrap").astype(dtype, copy=False)
        keys <<= bits
        keys += ((self.offsets << bits) + carried).astype(dtype)
        keys.sort(axis=1)
        if with_order:
            self.order = (keys & (1 << bits) - 1).astype(np.int32, copy=False)
            self.sorted_labels = self.labels.take(self.order)
        else:
            self.order = np.empty(0, dtype=np.int32)
            self.sorted_labels = keys.astype(np.uint8) & np.uint8((1 << bits) - 1)
        keys >>= bits
        self.keys = keys
        """Attributes × rows: offset + rank, rising along each attribute."""

    def _anchors(self, nodes: Sequence[Node]) -> Indices:
        table, keys = self.table, self.keys
        offered = np.empty(keys.shape, dtype=bool)
        np.not_equal(keys[:, :-1], keys[:, 1:], out=offered[:, :-1])
        offered[:, -1] = True
        if table.has_gaps:
            offered &= keys != self.offsets + table.gap_rank
        for attribute in table.inexact:
            # Where adding one leaves the largest value as it was, no threshold follows it.
            values = table.levels[attribute, keys[attribute] - self.offsets]
            largest = np.fmax.reduceat(values, self.starts)[self.node_of]
            offered[attribute] &= (values != largest) | (values + 1 != values)
        if len(table.discrete):
            unused = np.frombuffer(b"".join([node.unused for node in nodes]), dtype=bool)
            offered[table.discrete] = False
            offered[table.discrete[:, None], self.ends - 1] = unused.reshape(len(nodes), -1).T
        return offered.ravel().nonzero()[0]

    def _cut_by_comparison(self) -> None:
        """Let `value < threshold` place the cuts that a rounded or infinite midpoint moves."""
        table, width = self.table, len(self.node_of)
        for attribute in table.inexact:
            low, high = self.anchors.searchsorted([attribute * width, (attribute + 1) * width])
            splits = np.arange(low, high)
            ranks = table.levels[attribute].searchsorted(self.describe(splits).thresholds)
            keys = self.offsets[self.anchors[splits] % width] + ranks
            self.cuts[splits] = attribute * width + self.keys[attribute].searchsorted(keys)
        _, nodes, _, useful = self.describe(np.arange(len(self.cuts)))
        self.divisible &= np.bincount(nodes[useful], minlength=len(self.sizes)) > 0

    def _group_sizes(self) -> NDArray[np.int32]:
        if not len(self.table.discrete):
            return np.empty(0, dtype=np.int32)
        widths = self.table.group_counts[self.table.discrete, None]
        ends = widths.cumsum(axis=0) * len(self.sizes)
        slots = self.keys[self.table.discrete] - self.offsets
        slots += ends + widths * (self.node_of - len(self.sizes))
        return np.bincount(slots.ravel(), minlength=ends[-1, 0]).astype(np.int32)
