"""The candidate splits of many nodes at once, for a scorer that needs only their class counts.

An attribute with many values is sorted within each node. For one with few, it is quicker to
count the rows of each value and class. A *segment* is one node's rows on one attribute.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from judge.harness.search.nodes import Nodes, NodeSplits
from judge.harness.search.sorted_data import Flags, Indices, RankedTable
from judge.harness.thresholds import midpoints
from judge.splits import Splits, splits_of_counts

_FEW_COUNTS = 32
"""A continuous attribute is counted if its values times the classes are no more than this."""
_FEW_CELLS = 10_000
"""With fewer cells in all, such attributes join any sorted ones, which saves a call a level."""


class CandidateBatch(NamedTuple):
    """The splits of some nodes on some attributes. They come in runs, each of one node."""

    splits: Splits
    run_nodes: Indices
    run_lengths: Indices
    describe: Callable[[Indices], NodeSplits]
    """Few splits win, so only those get their thresholds worked out."""
    differ: Flags | Indices
    """Picks out the nodes whose rows differ on any of the attributes."""
    lacking: Sequence[Sequence[int]] = ()
    """Each continuous attribute and node where there is no threshold."""


class SortedAttributes:
    """Sorting again is quicker in numpy than handing each attribute's order to the children."""

    def __init__(self, table: RankedTable, numbers: Indices) -> None:
        self.table, self.numbers, self.counts_per_node = table, numbers, 0
        self.inexact = np.flatnonzero(table.is_inexact[numbers]).tolist()
        self.bits, self.span = (table.class_count - 1).bit_length(), table.gap_rank + 1
        ranks = table.ranks[numbers].astype(np.min_scalar_type(self.span << self.bits))
        self.cells = (ranks << self.bits | table.labels).T.copy()

    def candidates(self, nodes: Nodes) -> CandidateBatch:
        table, width, ends, span = self.table, len(nodes.rows), nodes.sizes.cumsum(), self.span
        starts, step = ends - nodes.sizes, span << self.bits
        dtype = np.int32 if len(ends) * step < 1 << 31 else np.int64
        # A key packs a cell's node, rank and label, so that one sort moves all three.
        keys = self.cells.take(nodes.rows, axis=0).T.astype(dtype, order="C")
        keys += np.arange(0, len(ends) * step, step, dtype=dtype).repeat(nodes.sizes)
        keys.sort(axis=1)
        labels = keys.astype(np.uint8)
        labels &= (1 << self.bits) - 1
        keys >>= self.bits  # Now each is node × span + rank.

        # A split follows the last row of each value.
        offered = np.ones(keys.shape, dtype=bool)
        np.not_equal(keys[:, :-1], keys[:, 1:], out=offered[:, :-1])
        if table.has_gaps.any():
            offered &= keys != (keys[0] // span * span + table.gap_rank)
        for row in self.inexact:  # None follows a largest value that adding one leaves as it was.
            values = table.values[self.numbers[row], keys[row] % span]
            largest = np.fmax.reduceat(values, starts).repeat(nodes.sizes)
            offered[row] &= (values != largest) | (values + 1 != values)
        places = offered.ravel().nonzero()[0]
        cuts = np.add(places, 1, dtype=np.int32, casting="unsafe")

        def describe(splits: Indices) -> NodeSplits:
            at = places[splits]
            rows = at // width
            owners, ranks = np.divmod(keys.take(at), span, dtype=np.intp)
            start, end = rows * width + starts[owners], rows * width + ends[owners]
            following = keys.take(at + 1, mode="clip") % span
            following[at + 1 == end] = table.gap_rank
            attributes, values, cut = self.numbers[rows], table.values, cuts[splits]
            thresholds = midpoints(values[attributes, ranks], values[attributes, following])
            return NodeSplits(owners, attributes, thresholds, (start < cut) & (cut < end))

        for row in self.inexact:  # A rounded or infinite midpoint moves its cut.
            own = np.arange(*places.searchsorted([row * width, (row + 1) * width]))
            found = describe(own)
            ranks = table.values[self.numbers[row]].searchsorted(found.thresholds)
            cuts[own] = row * width + keys[row].searchsorted(found.nodes * span + ranks)

        lengths = places.searchsorted(ends + np.arange(0, keys.size, width)[:, None]).ravel()
        lengths[1:] -= lengths[:-1].copy()  # How many splits each segment has.
        runs, lacking = lengths.nonzero()[0], []
        if len(runs) < len(lengths):
            rows, owners = np.divmod(np.flatnonzero(lengths == 0), len(ends))
            lacking = np.column_stack([self.numbers[rows], owners]).tolist()
        differ = (keys.take(starts, axis=1) != keys.take(ends - 1, axis=1)).any(axis=0)

        numbers = nodes.sizes, table.group_counts[self.numbers], lengths, cuts, (), ()
        arrays = [np.asarray(each, np.int32).data for each in numbers]
        arrays += labels[0].data, labels.ravel().data
        splits = Splits(table.class_count, *arrays)
        return CandidateBatch(splits, runs % len(ends), lengths[runs], describe, differ, lacking)


class CountedAttributes:
    def __init__(self, table: RankedTable, numbers: Indices) -> None:
        self.table, self.numbers = table, numbers
        self.width = int(table.rank_counts[numbers].max())
        self.counts_per_node = len(numbers) * self.width * table.class_count
        self._bins = table.ranks[numbers].T.copy() + np.arange(len(numbers)) * self.width

    def count(self, nodes: Nodes) -> Indices:
        """For each class, how many rows there are of each (node, attribute, value)."""
        table, node_count = self.table, len(nodes.sizes)
        firsts = table.labels.take(nodes.rows) * np.intp(node_count)
        firsts += np.arange(node_count).repeat(nodes.sizes)
        bins = self._bins.take(nodes.rows, axis=0)
        bins += firsts[:, None] * (len(self.numbers) * self.width)
        counts = np.bincount(bins.ravel(), minlength=node_count * self.counts_per_node)
        return counts.reshape(table.class_count, -1)

    def candidates(self, nodes: Nodes) -> CandidateBatch:
        table, width, counts = self.table, self.width, self.count(nodes)
        places = np.flatnonzero(counts.any(axis=0))  # A split follows each value that has rows.
        segments = places // width
        split_counts = np.bincount(segments)

        running = np.zeros((len(counts), len(places) + 1), dtype=np.int32)
        counts.take(places, axis=1).cumsum(axis=1, dtype=np.int32, out=running[:, 1:])
        at_edges = running.take(np.concatenate(([0], split_counts.cumsum())), axis=1)
        groups = np.empty((len(counts), 2, len(places)), dtype=np.int32)
        np.subtract(running[:, 1:], at_edges.take(segments, axis=1), out=groups[:, 0])
        np.subtract(at_edges[:, 1:].take(segments, axis=1), running[:, 1:], out=groups[:, 1])

        def describe(splits: Indices) -> NodeSplits:
            segment, ranks = np.divmod(places.take(splits), width)
            owners, rows = np.divmod(segment, len(self.numbers))
            attributes, values = self.numbers[rows], table.values
            following = places.take(splits + 1, mode="clip") - segment * width
            progress = (ranks < following) & (following < width)
            following[~progress] = table.gap_rank
            thresholds = midpoints(values[attributes, ranks], values[attributes, following])
            return NodeSplits(owners, attributes, thresholds, progress)

        lengths = split_counts.reshape(-1, len(self.numbers)).sum(axis=1)
        splits, differ = splits_of_counts(groups.data), lengths > len(self.numbers)
        return CandidateBatch(splits, np.arange(len(lengths)), lengths, describe, differ)


class DiscreteAttributes(CountedAttributes):
    """They all have the same number of values, since they are scored in one call."""

    def candidates(self, nodes: Nodes) -> CandidateBatch:
        unused = nodes.unused.take(self.table.discrete.searchsorted(self.numbers), axis=1)
        segments = np.flatnonzero(unused)
        owners, rows = np.divmod(segments, len(self.numbers))
        counts = self.count(nodes).reshape(self.table.class_count, -1, self.width)
        groups = counts.take(segments, axis=1).transpose(0, 2, 1).astype(np.int32, order="C")

        def describe(splits: Indices) -> NodeSplits:
            zeros = np.zeros(len(splits))
            return NodeSplits(owners[splits], self.numbers[rows[splits]], zeros, zeros == 0)

        differ = owners[groups.sum(axis=0).max(axis=0) < nodes.sizes.take(owners)]
        splits = splits_of_counts(groups.data)
        return CandidateBatch(splits, owners, np.ones_like(owners), describe, differ)


def group_attributes(table: RankedTable) -> list[SortedAttributes | CountedAttributes]:
    few = table.rank_counts * table.class_count <= _FEW_COUNTS
    counted = few & ~(table.is_discrete | table.has_gaps | table.is_inexact)
    counted &= counted.sum() * len(table.labels) >= _FEW_CELLS or all(counted | table.is_discrete)
    widths = set(table.group_counts[table.discrete].tolist())
    groups: list[tuple[type[SortedAttributes | CountedAttributes], Flags]] = [
        (SortedAttributes, ~table.is_discrete & ~counted),
        (CountedAttributes, counted),
        *((DiscreteAttributes, table.group_counts == width) for width in sorted(widths)),
    ]
    return [kind(table, np.flatnonzero(among)) for kind, among in groups if among.any()]
