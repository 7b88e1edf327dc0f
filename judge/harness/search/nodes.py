"""Many nodes in flat arrays, and sending their rows to their children."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.harness.folds import Rows
from judge.harness.search.sorted_data import Flags, Indices, RankedTable
from judge.harness.thresholds import Values, goes_second


class Nodes(NamedTuple):
    rows: Rows
    """Node after node."""
    sizes: Indices
    unused: Flags
    """For each node and discrete attribute, whether no split above has used it."""
    chances: NDArray[np.float64]
    """Roughly how likely the tree is to reach each."""

    def rows_of(self, numbers: Indices) -> tuple[Rows, Indices]:
        sizes = self.sizes[numbers]
        places = (self.sizes.cumsum()[numbers] - sizes.cumsum()).repeat(sizes)
        places += np.arange(len(places))
        return self.rows.take(places), sizes

    def take(self, numbers: Indices) -> "Nodes":
        return Nodes(*self.rows_of(numbers), self.unused[numbers], self.chances[numbers])


class NodeSplits(NamedTuple):
    """Some splits of some nodes."""

    nodes: Indices
    attributes: Indices
    thresholds: Values
    make_progress: Flags

    def take(self, places: Indices) -> "NodeSplits":
        return NodeSplits._make([field[places] for field in self])


def divide(
    table: RankedTable, nodes: Nodes, splits: NodeSplits, fewest_rows: float
) -> tuple[Indices, Indices, Nodes]:
    """The children's counts, by class and child; then those that may split, by place and as nodes.

    Where a node has several splits, each one's children get a share of its chance.
    """
    rows, sizes = nodes.rows_of(splits.nodes)
    values = table.columns.take(table.column_starts[splits.attributes].repeat(sizes) + rows)
    groups = goes_second(values, splits.thresholds.repeat(sizes))
    if len(table.discrete):
        discrete = table.is_discrete[splits.attributes].repeat(sizes)
        groups = np.where(discrete, values, groups).astype(np.intp)
    widths = table.widths[splits.attributes]
    children = (widths.cumsum() - widths).repeat(sizes) + groups

    owners = np.arange(len(widths)).repeat(widths)
    slots = table.labels.take(rows) * np.intp(len(owners)) + children
    counts = np.bincount(slots, minlength=table.class_count * len(owners))
    counts = counts.reshape(table.class_count, len(owners))
    sizes = counts.sum(axis=0)
    may_split = (counts.max(axis=0) < sizes) & (sizes >= fewest_rows)
    kept = may_split.nonzero()[0]

    bits = len(table.labels).bit_length()
    keys = (children << bits | rows)[may_split.take(children)]
    keys = keys.astype(np.int32 if len(owners) << bits < 1 << 31 else np.int64, copy=False)
    keys.sort()
    parents = splits.nodes[owners[kept]]
    unused = nodes.unused[parents] & (table.discrete != splits.attributes[owners[kept], None])
    chances = nodes.chances[parents] / np.bincount(splits.nodes)[parents]
    return counts, kept, Nodes(keys & (1 << bits) - 1, sizes[kept], unused, chances)


def merge_twins(nodes: Nodes) -> Indices:
    """Tied splits often divide the rows alike. Each node's first twin, which takes its chance."""
    twins = np.arange(len(nodes.sizes))
    if unsure := (nodes.chances < 1).nonzero()[0].tolist():
        rows, unused, width = nodes.rows.tobytes(), nodes.unused.tobytes(), nodes.unused.shape[1]
        edges = [0, *(nodes.sizes.cumsum() * nodes.rows.itemsize).tolist()]
        seen: dict[bytes, int] = {}
        twins[unsure] = [
            seen.setdefault(rows[edges[i] : edges[i + 1]] + unused[i * width : (i + 1) * width], i)
            for i in unsure
        ]
        nodes.chances[:] = np.bincount(twins, nodes.chances, len(twins))
    return twins
