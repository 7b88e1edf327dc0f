"""Scoring nodes before the tree asks for them, a whole level at a time.

Only a counts scorer's promise allows it. Where a node has one best split, its children are
certain. Where splits tie, the draw is not known yet, so the children under each get a share of
the node's chance. Nothing here takes a draw, so a wrong guess costs time and changes no tree.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.harness.folds import Rows
from judge.harness.node import BestSplits, Split
from judge.harness.plan import Plan
from judge.harness.scorer import Scorer
from judge.harness.search.batches import Batch, Flags, Found, Indices, group_attributes
from judge.harness.search.single import SingleNode
from judge.harness.search.table import RankedTable
from judge.harness.thresholds import goes_second

# Work is measured in cells: one row of one attribute.
BATCH_CELLS = 1 << 18
ROUND_TRIP_CELLS = 30_000
NODE_CELLS = 200
MAX_ROWS_AHEAD = 8_000_000
"""Summed over levels. A very deep tree would otherwise hold the square of its rows."""

_UNSCORED, _ALIKE, _STALLED, _SCORED = range(4)


class Nodes(NamedTuple):
    """Some nodes of one depth. Their rows lie side by side."""

    rows: Rows
    sizes: Indices
    unused: Flags
    chances: NDArray[np.float64]
    """Roughly how likely the tree is to reach each."""
    depth: int


class LookAhead:
    def __init__(self, table: RankedTable, scorer: Scorer, plan: Plan) -> None:
        self.table, self.scorer, self.plan = table, scorer, plan
        self.continuous, self.widths = table.continuous.tolist(), table.widths.tolist()
        self.groups = group_attributes(table)
        self.cells_per_node = NODE_CELLS + sum(group.cells_per_node for group in self.groups)

    def score(self, singles: Sequence[SingleNode], depth: int = 0) -> list[NodeAhead]:
        """Score these nodes and their likely descendants."""
        rows, unused = (
            np.concatenate([n.rows for n in singles]),
            np.array([n.unused for n in singles]),
        )
        sizes = np.array([len(node.rows) for node in singles])
        impure = np.array([len(node.rows) not in node.counts for node in singles], dtype=float)
        nodes: Nodes | None = Nodes(rows, sizes, unused, impure, depth)
        levels: list[Level] = []
        rows_held = 0
        while nodes:
            levels.append(level := Level(self, nodes))
            rows_held += len(nodes.rows)
            nodes = level.score(
                self._worth_scoring(nodes) & (rows_held < MAX_ROWS_AHEAD or len(levels) == 1)
            )
        for level, below in pairwise(levels):
            level.below = below
        return [NodeAhead(node.counts, levels[0], i) for i, node in enumerate(singles)]

    def cells(self, sizes: Indices) -> Indices:
        return sizes * len(self.table.columns) + self.cells_per_node

    def _worth_scoring(self, nodes: Nodes) -> Flags:
        """Whether the round trip that a guess may save outweighs the work that it may waste."""
        pays = nodes.chances * ROUND_TRIP_CELLS >= (1 - nodes.chances) * self.cells(nodes.sizes)
        may_split = nodes.sizes >= self.plan.min_samples_split
        return pays & may_split & (nodes.depth != self.plan.max_depth)


class Level:
    """Some nodes, their best splits, and the children under those, all in flat arrays."""

    below: Level | None = None

    def __init__(self, search: LookAhead, nodes: Nodes) -> None:
        self.search, self.nodes = search, nodes
        self.ends = nodes.sizes.cumsum()
        self.states = np.full(len(nodes.sizes), _UNSCORED).data
        self.lacking: dict[int, set[int]] = {}

    def score(self, wanted: Flags) -> Nodes | None:
        """Score the wanted nodes, and return the impure children under their best splits."""
        if not len(numbers := wanted.nonzero()[0]):
            return None
        states = np.asarray(self.states)
        states[numbers] = _ALIKE
        parts = [found for batch in self._batches(wanted, numbers) for found in self._best(*batch)]
        best = Found(*map(np.concatenate, zip(*parts, strict=True)))
        order = best.nodes.argsort(kind="stable")
        best = Found(*[field.take(order) for field in best])
        self.first_splits = best.nodes.searchsorted(np.arange(len(wanted) + 1)).data

        choices = np.bincount(best.nodes[best.make_progress], minlength=len(wanted))
        states[(states == _STALLED) & (choices > 0)] = _SCORED
        table = self.search.table
        widths, ways = table.widths.take(best.attributes), choices.take(best.nodes)
        sizes = self.nodes.sizes.take(best.nodes)
        # Dividing a large node in many ways would cost more than asking later.
        work = ways * (sizes + widths * table.class_count)
        divided = best.make_progress & (work <= 4 * sizes + ROUND_TRIP_CELLS // 10)
        divided &= states.take(best.nodes) == _SCORED
        widths *= divided
        child_ends = widths.cumsum()
        handles = np.where(divided, child_ends - widths, -1)
        discrete = table.is_discrete.take(best.attributes)
        fields = best.thresholds, best.attributes, discrete, best.make_progress, handles
        rows = zip(*[field.tolist() for field in fields], strict=True)
        self.splits: list[Split] = list(map(tuple.__new__, repeat(Split), rows))
        if not len(chosen := divided.nonzero()[0]):
            return None
        return self._divide(Found(*[f.take(chosen) for f in best]), widths.take(chosen), choices)

    def single(self, number: int, counts: list[int]) -> SingleNode:
        end, search = self.ends[number], self.search
        rows = self.nodes.rows[end - self.nodes.sizes[number] : end]
        return SingleNode(counts, search.table, search.scorer, rows, self.nodes.unused[number])

    def _batches(self, wanted: Flags, numbers: Indices) -> Iterator[tuple[Batch, Indices]]:
        rows, sizes, unused = self.nodes[:3]
        if len(numbers) < len(wanted):
            rows, sizes, unused = rows[wanted.repeat(sizes)], sizes[wanted], unused[wanted]
        cells, ends = self.search.cells(sizes).cumsum(), sizes.cumsum()
        start = 0
        while start < len(sizes):
            end = min(
                len(sizes), 1 + cells.searchsorted(BATCH_CELLS + (start and cells[start - 1]))
            )
            own = rows[ends[start] - sizes[start] : ends[end - 1]]
            yield (
                Batch(self.search.table, own, sizes[start:end], unused[start:end]),
                numbers[start:end],
            )
            start = end

    def _best(self, batch: Batch, numbers: Indices) -> Iterator[Found]:
        tops, scored = np.full(len(numbers), -np.inf), []
        for group in self.search.groups:
            candidates = group.kind(group, batch)
            np.asarray(self.states)[numbers[candidates.differ]] = _STALLED
            for attribute, node in candidates.lacking:
                self.lacking.setdefault(int(numbers[node]), set()).add(attribute)
            lengths = candidates.run_lengths
            scores = self.search.scorer.score(candidates.splits) if len(lengths) else np.empty(0)
            run_tops = np.maximum.reduceat(scores, lengths.cumsum() - lengths)
            np.maximum.at(tops, candidates.run_nodes, run_tops)
            scored.append((candidates, scores))
        for candidates, scores in scored:
            winners = scores == tops.take(candidates.run_nodes).repeat(candidates.run_lengths)
            nodes, *rest = candidates.find(winners.nonzero()[0])
            yield Found(numbers.take(nodes), *rest)

    def _divide(self, splits: Found, widths: Indices, choices: Indices) -> Nodes | None:
        table, nodes = self.search.table, self.nodes
        sizes = nodes.sizes.take(splits.nodes)
        places = (self.ends.take(splits.nodes) - sizes.cumsum()).repeat(sizes)
        places += np.arange(len(places))
        rows = nodes.rows.take(places)
        values = table.columns.take(
            table.column_starts.take(splits.attributes).repeat(sizes) + rows
        )
        groups = goes_second(values, splits.thresholds.repeat(sizes))
        if len(table.discrete):
            discrete = table.is_discrete.take(splits.attributes).repeat(sizes)
            groups = np.where(discrete, values, groups).astype(np.intp)
        child_ends = widths.cumsum()
        children = (child_ends - widths).repeat(sizes) + groups

        self.child_count = count = int(child_ends[-1])
        slots = table.labels.take(rows).astype(np.intp) * count + children
        counts = np.bincount(slots, minlength=table.class_count * count).reshape(-1, count)
        self.child_counts = counts.ravel().tolist()
        """Class by class."""
        child_sizes = counts.sum(axis=0)
        impure = counts.max(axis=0) < child_sizes
        numbers = np.where(child_sizes > 0, 0, -1)
        self.child_numbers = numbers.data
        """Each child's number in the level below, if it is impure; −1 if it is empty."""
        if not len(kept := impure.nonzero()[0]):
            return None

        bits = len(table.labels).bit_length()
        keys = (children << bits | rows)[impure.take(children)]
        keys = keys.astype(np.int32 if count << bits < 1 << 31 else np.int64, copy=False)
        keys.sort()
        owners = child_ends.searchsorted(kept, side="right")
        parents = splits.nodes.take(owners)
        unused = nodes.unused.take(parents, axis=0)
        if len(table.discrete):
            unused &= table.discrete != splits.attributes.take(owners)[:, None]
        chances = nodes.chances.take(parents) / choices.take(parents)
        below = Nodes(
            keys & (1 << bits) - 1, child_sizes.take(kept), unused, chances, nodes.depth + 1
        )
        numbers[kept] = twins = _first_twins(below)
        return below._replace(chances=np.bincount(twins, chances, len(kept)))


def _first_twins(nodes: Nodes) -> Indices:
    """Tied splits often divide the rows alike. For each node, the first that is the same."""
    twins = np.arange(len(nodes.sizes))
    if len(unsure := (nodes.chances < 1).nonzero()[0]):
        rows, unused, width = nodes.rows.data, nodes.unused.tobytes(), nodes.unused.shape[1]
        ends = nodes.sizes.cumsum().take(unsure)
        spans = zip(
            unsure.tolist(), (ends - nodes.sizes.take(unsure)).tolist(), ends.tolist(), strict=True
        )
        seen: dict[bytes, int] = {}
        twins[unsure] = [
            seen.setdefault(unused[i * width : (i + 1) * width] + rows[start:end], i)
            for i, start, end in spans
        ]
    return twins


@dataclass(slots=True, eq=False)
class NodeAhead:
    counts: list[int]
    level: Level
    number: int

    def best_splits(self) -> BestSplits | None:
        level, number = self.level, self.number
        state = level.states[number]
        if state == _SCORED:
            continuous = level.search.continuous
            if number in level.lacking:
                continuous = [a for a in continuous if a not in level.lacking[number]]
            splits = level.splits[level.first_splits[number] : level.first_splits[number + 1]]
            return BestSplits(splits, continuous)
        if state == _ALIKE:
            return None
        single = level.single(number, self.counts)
        if state == _STALLED:
            return single.best_splits()
        self.level, self.number = level.search.score([single], level.nodes.depth)[0].level, 0
        return self.best_splits()

    def children(self, split: Split) -> Sequence[NodeAhead | None]:
        level, first = self.level, split.handle
        if first < 0:
            return self._unforeseen_children(split)
        counts, step, numbers, below = (
            level.child_counts,
            level.child_count,
            level.child_numbers,
            level.below,
        )
        return [
            NodeAhead(counts[child::step], below, number)
            if (number := numbers[child]) >= 0
            else None
            for child in range(first, first + level.search.widths[split.attribute])
        ]

    def _unforeseen_children(self, split: Split) -> Sequence[NodeAhead | None]:
        level = self.level
        children = level.single(self.number, self.counts).children(split)
        if not split.makes_progress:
            return [child and self for child in children]
        ahead = iter(level.search.score([c for c in children if c], level.nodes.depth + 1))
        return [child and next(ahead) for child in children]
