"""The split search: ask a scorer about nodes, one at a time or ahead of the tree builder."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from judge.data.dataset import Dataset
from judge.harness.candidates import Candidates
from judge.harness.contest import Scores, hold_contests
from judge.harness.divide import divide
from judge.harness.node import Contest, Node, Rows, Split
from judge.harness.plan import Plan
from judge.harness.ranks import RankedTable
from judge.harness.stall import lost_by_rounding
from judge.sweep import Splits

# Work is measured in cells: one row of one attribute.
BATCH_CELLS = 1 << 18
ROUND_TRIP_CELLS = 10_000
NODE_CELLS = 300


class Scorer(Protocol):
    """Something that scores candidate splits. Larger is better, and no score is NaN."""

    @property
    def reads_counts(self) -> bool:
        """It promises that each score depends on that split's class counts alone."""

    def score(self, splits: Splits) -> Scores: ...


class Search:
    """Scores nodes for the tree builder, which asks for them in the original's order.

    With `look_ahead`, which only a counts scorer's promise allows, asking for one node also scores
    its likely descendants, a level at a time. That takes no draws, so it cannot change the tree.
    """

    def __init__(self, dataset: Dataset, scorer: Scorer, plan: Plan, look_ahead: bool) -> None:
        self.table = RankedTable(dataset)
        self.scorer = scorer
        self.plan = plan
        self.look_ahead = look_ahead and scorer.reads_counts
        self._group_cells = int(self.table.group_counts.sum()) * self.table.class_count

    def root(self, rows: Rows) -> Node:
        counts = np.bincount(self.table.labels[rows], minlength=self.table.class_count)
        return Node(rows, counts.tolist(), b"\1" * len(self.table.discrete))

    def contest(self, node: Node) -> Contest | None:
        """The node's best splits, or None if it is a leaf."""
        if not (node.scored and self.look_ahead) and self._may_split(node):
            node.chance = 1.0
            level = [node]
            while level:
                for batch in self._batches(level):
                    self._score(batch)
                level = self._likely_children(level) if self.look_ahead else []
        return node.contest

    def children(self, node: Node, split: Split) -> list[Node]:
        if node.children and split in node.children:
            return node.children[split]
        [children] = divide(self.table, [(node, split)])
        if split.makes_progress:
            return children
        return [node if len(child.rows) else child for child in children]

    def _may_split(self, node: Node) -> bool:
        size, max_depth = len(node.rows), self.plan.max_depth
        return (
            size not in node.counts  # Otherwise it is pure, or empty.
            and size >= self.plan.min_samples_split
            and (max_depth is None or node.depth < max_depth)
        )

    def _score(self, nodes: Sequence[Node]) -> None:
        candidates = Candidates(self.table, nodes, with_order=not self.scorer.reads_counts)
        if candidates.divisible.any():
            contests = hold_contests(candidates, self.scorer.score(candidates.splits()))
            for node, contest in zip(nodes, contests, strict=True):
                node.contest = contest
        for node in nodes:
            node.scored = True

    def _cells(self, node: Node) -> int:
        return len(node.rows) * len(self.table.ranks) + self._group_cells

    def _batches(self, nodes: Sequence[Node]) -> Iterator[Sequence[Node]]:
        start = cells = 0
        for end, node in enumerate(nodes, start=1):
            cells += self._cells(node)
            if cells >= BATCH_CELLS or end == len(nodes):
                yield nodes[start:end]
                start, cells = end, 0

    def _likely_children(self, level: Sequence[Node]) -> list[Node]:
        """The children worth scoring now, although a tie may yet send the tree another way."""
        choices, chances = [], []
        for node in level:
            splits = _possible_choices(node)
            if len(splits) * len(node.rows) <= max(4 * len(node.rows), ROUND_TRIP_CELLS // 10):
                node.children = {}
                for split in splits:
                    choices.append((node, split))
                    chances.append(node.chance / len(splits))
        if not choices:
            return []

        distinct: dict[tuple[bytes, bytes], Node] = {}  # Tied splits often divide the rows alike.
        families = divide(self.table, choices)
        for (node, split), chance, family in zip(choices, chances, families, strict=True):
            assert node.children is not None
            node.children[split] = family
            for place, child in enumerate(family):
                if self._may_split(child):
                    twin = distinct.setdefault((child.rows.tobytes(), child.unused), child)
                    twin.chance = chance if twin is child else twin.chance + chance
                    family[place] = twin
        return [child for child in distinct.values() if self._worth_a_guess(child)]

    def _worth_a_guess(self, node: Node) -> bool:
        """Whether the round trip that it may save outweighs the work that it may waste."""
        waste = (1 - node.chance) * (self._cells(node) + NODE_CELLS)
        return node.chance * ROUND_TRIP_CELLS >= waste


def _possible_choices(node: Node) -> list[Split]:
    if node.contest is None:
        return []
    contest = node.contest
    if contest.fallback and lost_by_rounding(contest):
        contest = contest.fallback
    return [split for split in contest.winners if split.makes_progress]
