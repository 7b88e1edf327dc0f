"""The table that students work out by hand: each attribute's best split of a tree's root."""

from typing import NamedTuple

import numpy as np

from judge.data.dataset import Dataset
from judge.harness.candidates import Candidates
from judge.harness.folds import Rows, make_folds
from judge.harness.plan import Plan
from judge.harness.pruning import set_aside
from judge.harness.scorer import Scorer
from judge.harness.search import Search


class AttributeBest(NamedTuple):
    attribute: int
    score: float
    thresholds: list[float | None]
    """All that have this score, rising. For a discrete attribute, only None."""


def root_rows(dataset: Dataset, plan: Plan, fold: int) -> Rows:
    rows = make_folds(dataset, plan)[fold].train
    return set_aside(dataset, rows, plan.seed)[0] if plan.prune in ("pre", "post") else rows


def best_by_attribute(dataset: Dataset, rows: Rows, scorer: Scorer) -> list[AttributeBest]:
    """Empty if the rows are of one class, or nothing can divide them."""
    search = Search(dataset, scorer, Plan(), look_ahead=False)
    root = search.root(rows)
    candidates = Candidates(search.table, [root], with_order=not scorer.reads_counts)
    if len(rows) in root.counts or not candidates.divisible.any():
        return []
    scores, found = scorer.score(candidates.splits()), []
    for attribute in np.flatnonzero(candidates.split_counts).tolist():
        splits = candidates.firsts[attribute] + np.arange(candidates.split_counts[attribute])
        tied = splits[scores[splits] == scores[splits].max()]
        discrete = dataset.attributes[attribute].discrete
        thresholds = [None] if discrete else candidates.describe(tied).thresholds.tolist()
        found.append(AttributeBest(attribute, float(scores[tied[0]]), thresholds))
    return found


def group_counts(
    dataset: Dataset, rows: Rows, attribute: int, threshold: float | None
) -> list[list[int]]:
    """How many rows of each class a split puts in each group."""
    values = dataset.cells[rows, attribute]
    groups = values if threshold is None else ~(values < threshold)
    counts = np.zeros((len(dataset.attributes[attribute].values) or 2, len(dataset.classes)), int)
    np.add.at(counts, (groups.astype(int), dataset.labels[rows]), 1)
    return list(counts.tolist())
