"""Scoring nodes before the tree asks for them, a whole level at a time.

Only a counts scorer's promise allows it. Where a node has one best split, its children are
certain. Where splits tie, the draw is not known yet, so the likely children under each are scored.
Nothing here takes a draw, so a wrong guess costs time and changes no tree.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from judge.harness.node import BestSplits, Node, Split
from judge.harness.plan import Plan
from judge.harness.scorer import Scorer
from judge.harness.search.batches import group_attributes
from judge.harness.search.nodes import Nodes, NodeSplits, divide, merge_twins
from judge.harness.search.single import SingleNode
from judge.harness.search.sorted_data import Indices, RankedTable

# Work is measured in cells: one row of one attribute.
BATCH_CELLS = 1 << 19
ROUND_TRIP_CELLS = 30_000
ALONE_CELLS = 5000
"""A node of this size costs as much alone as in a level. A tiny one costs half as much."""
NODE_CELLS = 200
ROW_CELLS = 8
MAX_DIVIDED_ROWS = 800
MAX_ROWS_AHEAD = 8_000_000
"""Summed over levels. A very deep tree would otherwise hold the square of its rows."""
_EMPTY, _UNSCORED = -1, -2  # In place of a child's number in the level below.


class LookAhead:
    def __init__(self, table: RankedTable, scorer: Scorer, plan: Plan) -> None:
        self.table, self.scorer, self.plan = table, scorer, plan
        self.continuous, self.widths = table.continuous.tolist(), table.widths.tolist()
        self.groups = group_attributes(table)
        self.cells_per_row = ROW_CELLS + len(self.widths)
        self.cells_per_node = NODE_CELLS + sum(group.counts_per_node for group in self.groups)

    def score(self, singles: Sequence[SingleNode], depth: int = 0) -> list[Node]:
        """Score these nodes, which the tree is sure to reach, and their likely descendants."""
        found: dict[SingleNode, Node] = {s: NodeAlone(s.counts, self, s, depth) for s in singles}
        fewest = self.fewest_rows(depth)
        sure = [s for s in singles if len(s.rows) >= fewest and len(s.rows) not in s.counts]
        sizes = [len(node.rows) for node in sure]
        if self._level_pays(len(sure), sum(sizes)):
            rows, unused = np.concatenate([s.rows for s in sure]), [s.unused for s in sure]
            nodes = Nodes(rows, np.array(sizes), np.array(unused), np.ones(len(sure)))
            level = Level(self, nodes, depth, rows_above=0)
            found |= {node: NodeAhead(node.counts, level, i) for i, node in enumerate(sure)}
            while below := level.score():
                level = below
        return list(found.values())

    def fewest_rows(self, depth: int) -> float:
        """With fewer, the plan lets no node of this depth split."""
        return np.inf if depth == self.plan.max_depth else self.plan.min_samples_split

    def worth_scoring(self, nodes: Nodes) -> Indices:
        """The nodes where a guess is likely to save more, in a round trip, than it wastes."""
        cells = nodes.sizes * self.cells_per_row + self.cells_per_node
        wanted: Indices = (nodes.chances * (ROUND_TRIP_CELLS + cells) >= cells).nonzero()[0]
        chances, sizes = nodes.chances[wanted], nodes.sizes[wanted]
        return wanted if self._level_pays(chances.sum(), chances.dot(sizes)) else wanted[:0]

    def _level_pays(self, node_count: float, row_count: float) -> bool:
        """Whether a level is quicker than scoring so many nodes alone."""
        return node_count + row_count * len(self.widths) / ALONE_CELLS >= 2


class Level:
    """Some nodes of one depth. Once scored, it has their best splits and the children of those."""

    below: Level | None = None

    def __init__(self, search: LookAhead, nodes: Nodes, depth: int, rows_above: int) -> None:
        self.search, self.nodes, self.depth = search, nodes, depth
        self.ends, self.rows_held = nodes.sizes.cumsum(), rows_above + len(nodes.rows)
        self.differ = np.zeros(len(nodes.sizes), dtype=bool)  # Its rows, on any attribute.
        self.lacking: dict[int, set[int]] = defaultdict(set)  # Attributes with no threshold.

    def score(self) -> Level | None:
        """Gives the level below, if that is worth scoring too."""
        table, count = self.search.table, len(self.ends)
        parts = self._best_splits(self.nodes, np.arange(count))
        best = NodeSplits._make(map(np.concatenate, zip(*parts, strict=True)))
        best = best.take(best.nodes.argsort(kind="stable"))
        self.first_splits = best.nodes.searchsorted(np.arange(count + 1)).data

        useful = best.make_progress & self.differ[best.nodes]
        choices = np.bincount(best.nodes[useful], minlength=count)
        self.ready = (choices > 0).data  # Its rows differ, and it did not stall.
        # Dividing a large node in many ways would cost more than asking later.
        sizes, widths = self.nodes.sizes[best.nodes], table.widths[best.attributes]
        work = choices[best.nodes] * (sizes + widths * table.class_count)
        divided = useful & (work <= 4 * sizes + MAX_DIVIDED_ROWS)

        handles = np.where(divided, (widths * divided).cumsum() - widths, -1)  # First children.
        discrete = table.is_discrete[best.attributes]
        fields = best.thresholds, best.attributes, discrete, best.make_progress, handles
        rows = zip(*[field.tolist() for field in fields], strict=True)
        self.splits = list(map(tuple.__new__, repeat(Split), rows))  # Twice as quick as `Split`.
        return self._divide(best.take(divided.nonzero()[0]))

    def _divide(self, splits: NodeSplits) -> Level | None:
        search, depth = self.search, self.depth + 1
        fewest = search.fewest_rows(depth)
        counts, places, children = divide(search.table, self.nodes, splits, fewest)
        twins = merge_twins(children)
        wanted = search.worth_scoring(children) if self.rows_held < MAX_ROWS_AHEAD else twins[:0]
        scored = np.full(len(twins), _UNSCORED)
        scored[wanted] = np.arange(len(wanted))
        numbers = np.where(counts.any(axis=0), 0, _EMPTY)  # A leaf's is never looked up.
        numbers[places] = scored[twins]
        self.child_numbers, self.child_counts = numbers.data, counts.ravel().tolist()
        if len(wanted):
            self.below = Level(search, children.take(wanted), depth, self.rows_held)
        return self.below

    def alone(self, number: int, counts: list[int]) -> NodeAlone:
        search, end = self.search, self.ends[number]
        rows = self.nodes.rows[end - self.nodes.sizes[number] : end]
        single = SingleNode(counts, search.table, search.scorer, rows, self.nodes.unused[number])
        return NodeAlone(counts, search, single, self.depth)

    def _best_splits(self, batch: Nodes, numbers: Indices) -> Iterator[NodeSplits]:
        search = self.search
        cells = len(batch.rows) * search.cells_per_row + len(numbers) * search.cells_per_node
        if (part_count := min(len(numbers), 1 + cells // BATCH_CELLS)) > 1:
            for part in np.array_split(np.arange(len(numbers)), part_count):
                yield from self._best_splits(batch.take(part), numbers[part])
            return
        tops, scored = np.full(len(batch.sizes), -np.inf), []
        for group in search.groups:
            candidates = group.candidates(batch)
            self.differ[numbers[candidates.differ]] = True
            for attribute, node in candidates.lacking:
                self.lacking[int(numbers[node])].add(attribute)
            lengths = candidates.run_lengths
            scores = search.scorer.score(candidates.splits) if len(lengths) else np.empty(0)
            run_tops = np.maximum.reduceat(scores, lengths.cumsum() - lengths)
            np.maximum.at(tops, candidates.run_nodes, run_tops)
            scored.append((candidates, scores))
        for candidates, scores in scored:
            best = scores == tops[candidates.run_nodes].repeat(candidates.run_lengths)
            found = candidates.describe(best.nonzero()[0])
            yield NodeSplits(numbers[found.nodes], *found[1:])


@dataclass(slots=True, eq=False)
class NodeAhead:
    """A node whose answers are looked up. What was not foreseen is left to a `NodeAlone`."""

    counts: list[int]
    level: Level
    number: int

    def best_splits(self) -> BestSplits | None:
        level, number = self.level, self.number
        if not level.ready[number]:
            return level.alone(number, self.counts).best_splits() if level.differ[number] else None
        continuous = level.search.continuous
        if number in level.lacking:
            continuous = sorted(set(continuous) - level.lacking[number])
        splits = level.splits[level.first_splits[number] : level.first_splits[number + 1]]
        return BestSplits(splits, continuous)

    def children(self, split: Split) -> Sequence[Node | None]:
        level, first = self.level, split.handle
        numbers = level.child_numbers[first : first + level.search.widths[split.attribute]].tolist()
        if first < 0 or _UNSCORED in numbers:
            found = level.alone(self.number, self.counts).children(split)
            return found if split.makes_progress else [self if child else None for child in found]
        counts, step, below = level.child_counts, len(level.child_numbers), level.below or level
        return [
            None if number == _EMPTY else NodeAhead(counts[place::step], below, number)
            for place, number in enumerate(numbers, first)
        ]


@dataclass(slots=True, eq=False)
class NodeAlone:
    """A node that is scored when the tree asks. Looking ahead may start again at its children."""

    counts: list[int]
    search: LookAhead
    single: SingleNode
    depth: int

    def best_splits(self) -> BestSplits | None:
        return self.single.best_splits()

    def children(self, split: Split) -> Sequence[Node | None]:
        children = self.single.children(split)
        if not split.makes_progress:
            return [self if child else None for child in children]
        scored = iter(self.search.score(list(filter(None, children)), self.depth + 1))
        return [next(scored) if child else None for child in children]
