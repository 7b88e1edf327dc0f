"""Every way to split some nodes.

A continuous attribute offers a threshold after each of its distinct values in the node: halfway
to the next, or to the largest plus one. An unused discrete attribute offers one split, with a
group for each of its values. See `judge.sweep.Splits` for how they are laid out.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judge.harness.node import Node
from judge.harness.ranks import RankedTable
from judge.sweep import Splits

Indices = NDArray[np.intp]


class Candidates:
    def __init__(self, table: RankedTable, nodes: Sequence[Node], with_order: bool) -> None:
        self.table = table
        self.sizes = np.array([len(node.rows) for node in nodes], dtype=np.int32)
        self.ends = self.sizes.cumsum()
        self.starts = self.ends - self.sizes
        self.node_of = np.arange(len(nodes), dtype=np.int32).repeat(self.sizes)
        self._sort(np.concatenate([node.rows for node in nodes]), with_order)

        self.anchors = self._anchors(nodes)
        """For each split, the flat place of the last sorted row with the value that it follows."""
        self.cuts = np.add(self.anchors, 1, dtype=np.int32, casting="unsafe")
        self.divisible = (self.keys[:, self.starts] != self.keys[:, self.ends - 1]).any(axis=0)
        """Whether each node's rows differ, and some split of it makes progress."""
        if len(table.inexact):
            self._cut_by_comparison()

        attribute_starts = np.arange(0, self.keys.size, len(self.node_of))[:, None]
        self.firsts = self.anchors.searchsorted((attribute_starts + self.starts).ravel())
        """For each segment, the index of its first split."""
        lasts = self.anchors.searchsorted((attribute_starts + self.ends).ravel())
        self.split_counts = (lasts - self.firsts).astype(np.int32)

    def splits(self) -> Splits:
        """What a scorer is told."""
        table = self.table
        numbers = self.sizes, table.group_counts, self.split_counts, self.cuts, self._group_sizes()
        arrays = (*numbers, self.order, self.labels, self.sorted_labels)
        return Splits(table.class_count, *(array.ravel().data for array in arrays))

    def locate(self, splits: Indices) -> tuple[Indices, NDArray[np.int32]]:
        """The attribute and the node of each of these splits."""
        attributes, places = np.divmod(self.anchors[splits], len(self.node_of))
        return attributes, self.node_of[places]

    def thresholds(self, splits: Indices) -> NDArray[np.float64]:
        anchors = self.anchors[splits]
        attributes, places = np.divmod(anchors, len(self.node_of))
        offsets = self.node_of[places].astype(np.intp) * (self.table.gap_rank + 1)
        low = self.table.levels[attributes, self.keys.take(anchors) - offsets]
        # The next key is another node's, another attribute's or a gap where `low` is the largest.
        above = self.keys.take(anchors + 1, mode="clip") - offsets
        above[places == len(self.node_of) - 1] = self.table.gap_rank
        high = self.table.levels[attributes, np.minimum(above, self.table.gap_rank)]
        with np.errstate(over="ignore"):
            midpoints = (low + np.where(np.isnan(high), low + 1, high)) / 2
        return np.where(self.table.continuous[attributes], midpoints, 0.0)

    def make_progress(self, splits: Indices) -> NDArray[np.bool_]:
        attributes, nodes = self.locate(splits)
        first_sizes = self.cuts[splits] - attributes * len(self.node_of) - self.starts[nodes]
        two_sided = (first_sizes > 0) & (first_sizes < self.sizes[nodes])
        return np.where(self.table.continuous[attributes], two_sided, True)

    def _sort(self, rows: Indices, with_order: bool) -> None:
        """Lay out the segments, by packing (node, rank, what to carry along) into one integer.

        Sorting those is quicker in numpy than handing each attribute's order down to the children.
        """
        table = self.table
        self.labels = table.labels.take(rows)
        carried = np.arange(len(rows), dtype=np.int32) if with_order else self.labels
        bits = ((len(rows) if with_order else table.class_count) - 1).bit_length()
        span = table.gap_rank + 1
        dtype: type[np.signedinteger] = (
            np.int32 if len(self.sizes) * span << bits < 1 << 31 else np.int64
        )

        keys = table.ranks.take(rows, axis=1).astype(dtype, copy=False)
        keys <<= bits
        keys += self.node_of.astype(dtype) * (span << bits) + carried
        keys.sort(axis=1)
        if with_order:
            self.order = (keys & (1 << bits) - 1).astype(np.int32, copy=False)
            self.sorted_labels = self.labels.take(self.order)
        else:
            self.order = np.empty(0, dtype=np.int32)
            self.sorted_labels = keys.astype(np.uint8) & np.uint8((1 << bits) - 1)
        keys >>= bits
        self.keys = keys
        """Attributes × rows: node × span + rank, rising along each attribute."""

    def _anchors(self, nodes: Sequence[Node]) -> Indices:
        table, keys = self.table, self.keys
        offered = np.empty(keys.shape, dtype=bool)
        np.not_equal(keys[:, :-1], keys[:, 1:], out=offered[:, :-1])
        offered[:, -1] = True
        if table.has_gaps:
            offered &= keys != self._key_of(table.gap_rank)
        for attribute in table.inexact:
            # Where adding one leaves the largest value as it was, no threshold follows it.
            values = table.levels[attribute, keys[attribute] - self._key_of(0)]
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
            ranks = table.levels[attribute].searchsorted(self.thresholds(splits))
            keys = self._key_of(0)[self.anchors[splits] % width] + ranks
            self.cuts[splits] = attribute * width + self.keys[attribute].searchsorted(keys)
        splits = np.arange(len(self.cuts))
        nodes = self.locate(splits[self.make_progress(splits)])[1]
        self.divisible &= np.bincount(nodes, minlength=len(self.sizes)) > 0

    def _group_sizes(self) -> NDArray[np.int32]:
        if not len(self.table.discrete):
            return np.empty(0, dtype=np.int32)
        widths = self.table.group_counts[self.table.discrete, None]
        ends = widths.cumsum(axis=0) * len(self.sizes)
        slots = self.keys[self.table.discrete] - self._key_of(0)
        slots += ends + widths * (self.node_of - len(self.sizes))
        return np.bincount(slots.ravel(), minlength=ends[-1, 0]).astype(np.int32)

    def _key_of(self, rank: int) -> Indices:
        """The key that this rank would have at each place."""
        return self.node_of.astype(np.intp) * (self.table.gap_rank + 1) + rank
