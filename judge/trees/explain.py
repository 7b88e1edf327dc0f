"""The table that students work out by hand: each attribute's best split of the root."""

from dataclasses import dataclass

from judge.data.dataset import Dataset
from judge.harness.plan import Plan
from judge.harness.root import best_by_attribute, group_counts, root_rows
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
    rows, found = root_rows(dataset, plan, fold), []
    with runner.start() as session:
        for attribute, score, tied in best_by_attribute(dataset, rows, session):
            chosen, threshold = False, tied[0]
            if grown and grown.attribute == attribute and grown.threshold in tied:
                chosen, threshold = True, grown.threshold
            groups = group_counts(dataset, rows, attribute, threshold)
            found.append(BestSplit(attribute, threshold, score, groups, len(tied) - 1, chosen))
    return sorted(found, key=lambda split: (-split.score, not split.chosen))
