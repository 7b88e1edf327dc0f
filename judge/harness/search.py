"""The split search: ask a scorer about nodes, one at a time or ahead of the tree builder."""

from collections.abc import Sequence

import numpy as np

from judge.data.dataset import Dataset
from judge.harness.candidates import Candidates
from judge.harness.contest import hold_contests
from judge.harness.divide import Division
from judge.harness.lookahead import MAX_ROWS_AHEAD, batches, likely_children
from judge.harness.node import Contest, Node, Rows, Split
from judge.harness.plan import Plan
from judge.harness.ranks import RankedTable
from judge.harness.scorer import Scorer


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

    def root(self, rows: Rows) -> Node:
        counts = np.bincount(self.table.labels[rows], minlength=self.table.class_count)
        return Node(rows, counts.tolist(), b"\1" * len(self.table.discrete))

    def contest(self, node: Node) -> Contest | None:
        """The node's best splits, or None if it is a leaf."""
        if not (node.scored and self.look_ahead) and self._may_split(node):
            node.chance = 1.0
            self.score([node])
        return node.contest

    def score(self, nodes: Sequence[Node]) -> None:
        rows_held = 0
        while rows_held < MAX_ROWS_AHEAD and (level := list(filter(self._may_split, nodes))):
            for batch in batches(self.table, level):
                self._score_batch(batch)
            nodes = likely_children(self.table, level) if self.look_ahead else []
            rows_held += sum([len(node.rows) for node in nodes])

    def children(self, node: Node, split: Split) -> dict[int, Node]:
        """By group. An empty group has none."""
        if node.ahead and split.makes_progress:
            (division, splits, first), node.ahead = node.ahead, None
            return division.children(first + splits.index(split))
        children = Division(self.table, [node], [split]).children(0)
        return children if split.makes_progress else dict.fromkeys(children, node)

    def _may_split(self, node: Node) -> bool:
        size, max_depth = len(node.rows), self.plan.max_depth
        return (
            size not in node.counts  # Otherwise it is pure.
            and size >= self.plan.min_samples_split
            and (max_depth is None or node.depth < max_depth)
        )

    def _score_batch(self, nodes: Sequence[Node]) -> None:
        candidates = Candidates(self.table, nodes, with_order=not self.scorer.reads_counts)
        if candidates.divisible.any():
            contests = hold_contests(candidates, self.scorer.score(candidates.splits()))
            for node, contest in zip(nodes, contests, strict=True):
                node.contest = contest
        for node in nodes:
            node.scored = True
