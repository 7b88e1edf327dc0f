"""The table that students work out by hand: each attribute's best split of the root."""

from dataclasses import dataclass

import numpy as np

from judge.data.dataset import Dataset
from judge.harness.candidates import Candidates
from judge.harness.divide import Division
from judge.harness.folds import make_folds
from judge.harness.node import Rows, Split
from judge.harness.plan import Plan
from judge.harness.pruning import set_aside
from judge.harness.rand import Rand
from judge.harness.search import Search
from judge.harness.tree import TreeNode
from judge.runner.runners import Runner


@dataclass(frozen=True)
class BestSplit:
    attribute: int
    threshold: float | None
    """None for a discrete attribute."""
    score: float
    groups: list[list[int]]
    """Each group's rows of each class."""
    tied: int
    """How many other thresholds of the attribute have the same score."""
    chosen: bool


def explain_root(
    runner: Runner, dataset: Dataset, plan: Plan, fold: int, grown: TreeNode | None
) -> list[BestSplit]:
    """Best first, and empty where nothing can divide the root. `grown` is the tree's own root."""
    with runner.start() as session:
        search = Search(dataset, session, plan, look_ahead=False)
        root = search.root(_root_rows(dataset, plan, fold))
        candidates = Candidates(search.table, [root], with_order=not session.reads_counts)
        if len(root.rows) in root.counts or not candidates.divisible.any():
            return []
        scores = session.score(candidates.splits())

    found = []
    for attribute in np.flatnonzero(candidates.split_counts).tolist():
        splits = candidates.firsts[attribute] + np.arange(candidates.split_counts[attribute])
        tied = splits[scores[splits] == scores[splits].max()]
        discrete = dataset.attributes[attribute].discrete
        thresholds = [None] if discrete else candidates.describe(tied).thresholds.tolist()
        chosen, threshold = False, thresholds[0]
        if grown and grown.attribute == attribute and grown.threshold in thresholds:
            chosen, threshold = True, grown.threshold
        split = Split(threshold or 0.0, attribute, draw=0, makes_progress=True)
        children = Division(search.table, [root], [split]).children(0)
        groups = [[0] * len(root.counts)] * search.table.split_widths[attribute]
        for group, child in children.items():
            groups[group] = child.counts
        score = float(scores[tied[0]])
        found.append(BestSplit(attribute, threshold, score, groups, len(tied) - 1, chosen))
    return sorted(found, key=lambda split: (-split.score, not split.chosen))


def _root_rows(dataset: Dataset, plan: Plan, fold: int) -> Rows:
    rows = make_folds(dataset, plan, Rand(plan.seed))[fold].train
    return set_aside(dataset, rows, plan.seed)[0] if plan.prune in ("pre", "post") else rows
