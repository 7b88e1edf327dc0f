"""The candidate splits of many nodes at once, for a scorer that needs only their class counts.

An attribute with many values is sorted within each node. For one with few, it is quicker to
count the rows of each value and class.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judge.harness.folds import Rows
from judge.harness.search.nodes import NodeSplits
from judge.harness.search.table import Flags, Indices, RankedTable
from judge.harness.thresholds import midpoints
from judge.splits import Splits, splits_of_counts

_FEW_COUNTS = 32
"""A continuous attribute is counted if its values times the classes are no more than this."""
_NOTHING = np.empty(0, dtype=np.int32).data


class Batch:
    """Some nodes' rows, side by side."""

    def __init__(self, table: RankedTable, rows: Rows, sizes: Indices, unused: Flags) -> None:
        self.rows, self.sizes, self.unused = rows, sizes, unused
        self.nodes = np.arange(len(sizes))
        self.node_of_row = self.nodes.repeat(sizes)
        self.labels = table.labels.take(rows)


class Attributes:
    """Those whose splits are found in one way, and scored in one call."""

    def __init__(self, table: RankedTable, numbers: Indices, kind: type[Candidates]) -> None:
        self.table, self.numbers, self.kind = table, numbers, kind
        self.ranks = table.ranks.take(numbers, axis=0)
        self.width = int(table.rank_counts[numbers].max())
        self.inexact = np.flatnonzero(table.is_inexact[numbers]).tolist()
        self.has_gaps = bool(table.has_gaps[numbers].any())
        self.counts_per_node = 0
        if kind is not Sorted:
            self.bins = np.ascontiguousarray(self.ranks.T) + np.arange(len(numbers)) * self.width
            """Rows × attributes: where each cell is counted."""
            self.counts_per_node = len(numbers) * self.width * table.class_count


def group_attributes(table: RankedTable) -> list[Attributes]:
    few = (
        (table.rank_counts * table.class_count <= _FEW_COUNTS) & ~table.has_gaps & ~table.is_inexact
    )
    groups: list[tuple[Flags, type[Candidates]]] = [
        (~table.is_discrete & ~few, Sorted),
        (~table.is_discrete & few, Counted),
        *((table.group_counts == n, Discrete) for n in set(table.group_counts.tolist()) - {0}),
    ]
    return [Attributes(table, np.flatnonzero(among), kind) for among, kind in groups if among.any()]


class Candidates(ABC):
    """The splits of a batch on some attributes. They come in runs, each of one node."""

    splits: Splits
    run_nodes: Indices
    run_lengths: Indices
    differ: Flags
    """Whether each node's rows differ on any of the attributes."""
    lacking: Sequence[tuple[int, int]] = ()
    """Each continuous attribute and node where there is no threshold."""

    @abstractmethod
    def __init__(self, attributes: Attributes, batch: Batch) -> None: ...

    @abstractmethod
    def describe(self, splits: Indices) -> NodeSplits: ...


class Sorted(Candidates):
    def __init__(self, attributes: Attributes, batch: Batch) -> None:
        self._attributes, self._batch = attributes, batch
        table, ends = attributes.table, batch.sizes.cumsum()
        self._ends, self._starts = ends, ends - batch.sizes
        self._offsets = batch.node_of_row * (table.gap_rank + 1)
        sorted_labels = self._sort()
        keys = self._keys
        self.differ = (keys.take(self._starts, axis=1) != keys.take(ends - 1, axis=1)).any(axis=0)

        self._places = self._offered().ravel().nonzero()[0]
        """For each split, the flat place of the last sorted row with the value that it follows."""
        self._cuts = np.add(self._places, 1, dtype=np.int32, casting="unsafe")
        for row in attributes.inexact:
            self._cut_by_comparison(row)

        segment_ends = (ends + np.arange(0, keys.size, keys.shape[1])[:, None]).ravel()
        split_counts = self._places.searchsorted(segment_ends).astype(np.int32)
        split_counts[1:] -= split_counts[:-1].copy()
        runs = split_counts.nonzero()[0]
        self.run_nodes, self.run_lengths = runs % len(ends), split_counts.take(runs)
        if len(runs) < len(split_counts):
            rows, nodes = np.divmod(np.flatnonzero(split_counts == 0), len(ends))
            self.lacking = list(zip(attributes.numbers[rows].tolist(), nodes.tolist(), strict=True))

        self.splits = Splits(
            table.class_count,
            node_sizes=batch.sizes.astype(np.int32).data,
            group_counts=np.zeros(len(keys), dtype=np.int32).data,
            split_counts=split_counts.data,
            cuts=self._cuts.data,
            group_sizes=_NOTHING,
            order=_NOTHING,
            labels=batch.labels.data,
            sorted_labels=sorted_labels.ravel().data,
        )

    def describe(self, splits: Indices) -> NodeSplits:
        table, places = self._attributes.table, self._places.take(splits)
        rows, columns = np.divmod(places, self._keys.shape[1])
        attributes = self._attributes.numbers.take(rows)
        nodes, offsets = self._batch.node_of_row.take(columns), self._offsets.take(columns)
        ends = self._ends.take(nodes)
        following = self._keys.take(places + 1, mode="clip") - offsets
        following[columns + 1 == ends] = table.gap_rank
        low = table.values[attributes, self._keys.take(places) - offsets]
        thresholds = midpoints(low, table.values[attributes, following])
        cuts = self._cuts.take(splits) - (places - columns)
        return NodeSplits(
            nodes, attributes, thresholds, (self._starts.take(nodes) < cuts) & (cuts < ends)
        )

    def _sort(self) -> NDArray[np.uint8]:
        """Pack (node, rank, label) into one integer and sort those. Returns the sorted labels.

        That is quicker in numpy than handing each attribute's order down to the children.
        """
        table, batch = self._attributes.table, self._batch
        bits = (table.class_count - 1).bit_length()
        largest = len(batch.sizes) * (table.gap_rank + 1) << bits
        dtype: type[np.signedinteger] = np.int32 if largest < 1 << 31 else np.int64
        keys = self._attributes.ranks.take(batch.rows, axis=1, mode="wrap").astype(dtype)
        keys <<= bits
        keys += ((self._offsets << bits) + batch.labels).astype(dtype)
        keys.sort(axis=1)
        labels = keys.astype(np.uint8)
        labels &= (1 << bits) - 1
        keys >>= bits
        self._keys = keys
        """Attributes × rows: the node's offset plus the rank, rising along each attribute."""
        return labels

    def _offered(self) -> Flags:
        table, keys = self._attributes.table, self._keys
        offered = np.empty(keys.shape, dtype=bool)
        np.not_equal(keys.ravel()[:-1], keys.ravel()[1:], out=offered.ravel()[:-1])
        offered[:, -1] = True
        if self._attributes.has_gaps:
            offered &= keys != (self._offsets + table.gap_rank).astype(keys.dtype)
        for row in self._attributes.inexact:
            # Where adding one leaves the largest value as it was, no threshold follows it.
            values = table.values[self._attributes.numbers[row], keys[row] - self._offsets]
            largest = np.fmax.reduceat(values, self._starts)[self._batch.node_of_row]
            offered[row] &= (values != largest) | (values + 1 != values)
        return offered

    def _cut_by_comparison(self, row: int) -> None:
        """Let `value < threshold` place the cuts that a rounded or infinite midpoint moves."""
        width, values = self._keys.shape[1], self._attributes.table.values
        splits = np.arange(*self._places.searchsorted([row * width, (row + 1) * width]))
        ranks = values[self._attributes.numbers[row]].searchsorted(self.describe(splits).thresholds)
        keys = self._offsets[self._places[splits] % width] + ranks
        self._cuts[splits] = row * width + self._keys[row].searchsorted(keys)


class Counted(Candidates):
    def __init__(self, attributes: Attributes, batch: Batch) -> None:
        self._attributes = attributes
        counts = _count(attributes, batch)
        self._places = np.flatnonzero(counts.any(axis=0))
        """For each split, the flat place of the (node, attribute, value) that it follows."""
        segments = self._places // attributes.width
        self.run_nodes = batch.nodes
        nodes = segments // len(attributes.numbers)
        self.run_lengths = np.bincount(nodes)
        self.differ = self.run_lengths > len(attributes.numbers)

        running = np.zeros((len(counts), len(segments) + 1), dtype=np.int32)
        counts.take(self._places, axis=1).cumsum(axis=1, dtype=np.int32, out=running[:, 1:])
        # The running counts where each segment starts, and where the last one ends.
        edges = running.take(np.concatenate(([0], np.bincount(segments).cumsum())), axis=1)
        groups = np.empty((len(counts), 2, len(segments)), dtype=np.int32)
        np.subtract(running[:, 1:], edges.take(segments, axis=1), out=groups[:, 0])
        np.subtract(edges[:, 1:].take(segments, axis=1), running[:, 1:], out=groups[:, 1])
        self.splits = splits_of_counts(groups.data)

    def describe(self, splits: Indices) -> NodeSplits:
        table, numbers, width = (
            self._attributes.table,
            self._attributes.numbers,
            self._attributes.width,
        )
        segments, ranks = np.divmod(self._places.take(splits), width)
        nodes, rows = np.divmod(segments, len(numbers))
        attributes = numbers.take(rows)
        following = self._places.take(splits + 1, mode="clip") - segments * width
        progress = (ranks < following) & (following < width)
        high = table.values[attributes, np.where(progress, following, table.gap_rank)]
        return NodeSplits(
            nodes, attributes, midpoints(table.values[attributes, ranks], high), progress
        )


class Discrete(Candidates):
    def __init__(self, attributes: Attributes, batch: Batch) -> None:
        self._attributes, table = attributes, attributes.table
        unused = batch.unused.take(table.discrete.searchsorted(attributes.numbers), axis=1)
        self._places = unused.ravel().nonzero()[0]
        """For each split, the flat place of its (node, attribute)."""
        counts = _count(attributes, batch).reshape(table.class_count, -1, attributes.width)
        groups = counts.take(self._places, axis=1).transpose(0, 2, 1).astype(np.int32, order="C")
        self.splits = splits_of_counts(groups.data)

        nodes = self._places // len(attributes.numbers)
        lengths = np.bincount(nodes)
        self.run_nodes = lengths.nonzero()[0]
        self.run_lengths = lengths.take(self.run_nodes)
        self.differ = np.zeros(len(batch.sizes), dtype=bool)
        self.differ[nodes[groups.sum(axis=0).max(axis=0) < batch.sizes.take(nodes)]] = True

    def describe(self, splits: Indices) -> NodeSplits:
        nodes, rows = np.divmod(self._places.take(splits), len(self._attributes.numbers))
        attributes = self._attributes.numbers.take(rows)
        return NodeSplits(nodes, attributes, np.zeros(len(nodes)), np.ones(len(nodes), dtype=bool))


def _count(attributes: Attributes, batch: Batch) -> Indices:
    """Classes × (node, attribute, value): how many rows there are of each."""
    per_node = len(attributes.numbers) * attributes.width
    bins = attributes.bins.take(batch.rows, axis=0)
    bins += ((batch.labels.astype(np.intp) * len(batch.sizes) + batch.node_of_row) * per_node)[
        :, None
    ]
    counts = np.bincount(bins.ravel(), minlength=len(batch.sizes) * attributes.counts_per_node)
    return counts.reshape(attributes.table.class_count, -1)
