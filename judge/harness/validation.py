"""Cross-validation: grow a tree for each fold, and test it on the rows that it has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.data.dataset import Dataset
from judge.harness.folds import Fold
from judge.harness.grow import grow
from judge.harness.lookahead import BATCH_CELLS
from judge.harness.node import Node, Rows
from judge.harness.pruning import prune_after, prune_before, set_aside
from judge.harness.rand import Rand
from judge.harness.search import Search
from judge.harness.stall import StallWatch
from judge.harness.tree import Predictor, Tree


class FoldScore(NamedTuple):
    accuracy: float
    confusion: list[list[int]]
    """Rows by true class, then by predicted class."""


@dataclass(frozen=True, eq=False)
class FoldResult:
    tree: Tree
    train: Rows
    test: Rows
    leaves: Rows
    """For each test row, the place in the tree of the leaf where it ended."""
    predicted: NDArray[np.integer]
    accuracy: float
    confusion: list[list[int]]
    training_accuracy: float
    untrained_rows: int
    """Test rows that ended in a branch that no training row took."""
    rescues: int
    """Nodes where a one-sided split won by rounding, and was passed over."""


def grow_trees(
    dataset: Dataset, row_sets: Sequence[Rows], search: Search, rand: Rand, threads: int = 1
) -> Iterator[tuple[Tree, int]]:
    prune = {"pre": prune_before, "post": prune_after}.get(search.plan.prune or "")
    parts = [
        set_aside(dataset, rows, search.plan.seed) if prune else (rows, rows[:0])
        for rows in row_sets
    ]
    roots = _roots(search, [growing for growing, _ in parts], threads)
    for (_, validation), root in zip(parts, roots, strict=True):
        stalls = StallWatch()
        tree = grow(root, search, rand, stalls)
        yield prune(tree, dataset, validation, rand) if prune else tree, stalls.rescues


def test_tree(dataset: Dataset, fold: Fold, tree: Tree, rescues: int) -> FoldResult:
    predictor = Predictor(tree)
    leaves = predictor.leaves(dataset.cells[fold.test])
    predicted = predictor.labels[leaves]
    if sum(tree[0].counts) == len(fold.train):
        trained = sum(node.counts[node.label] for node in tree if not node.children) / len(
            fold.train
        )
    else:
        again = predictor.labels[predictor.leaves(dataset.cells[fold.train])]
        trained = score_fold(dataset, fold.train, again).accuracy
    untrained = sum(not any(tree[leaf].counts) for leaf in leaves.tolist())
    score = score_fold(dataset, fold.test, predicted)
    return FoldResult(tree, *fold, leaves, predicted, *score, trained, untrained, rescues)


def score_fold(dataset: Dataset, rows: Rows, predicted: NDArray[np.integer]) -> FoldScore:
    confusion = np.zeros((len(dataset.classes),) * 2, dtype=int)
    np.add.at(confusion, (dataset.labels[rows], predicted), 1)
    return FoldScore(int(confusion.trace()) / len(rows), confusion.tolist())


def percent(accuracies: Sequence[float]) -> float:
    """The mean as the original computes and rounds it, one fold's share at a time."""
    total = 0.0
    for accuracy in accuracies:
        total += accuracy / len(accuracies)
    return round(total * 100, 2)


def _roots(search: Search, row_sets: Sequence[Rows], threads: int) -> Iterator[Node]:
    """Each tree's root. In looking ahead, small trees share batches and large ones cores."""
    if not search.look_ahead:
        yield from map(search.root, row_sets)
        return

    def scored(first: int) -> list[Node]:
        roots = [search.root(rows) for rows in row_sets[first : first + together]]
        search.score(roots)
        return roots

    cells = len(row_sets[0]) * search.table.attribute_count + search.table.group_cells
    together = max(1, min(BATCH_CELLS // max(1, cells), len(row_sets) // threads))
    firsts = range(0, len(row_sets), together)
    if threads == 1:
        yield from chain.from_iterable(map(scored, firsts))
        return

    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        yield from chain.from_iterable(pool.map(scored, firsts))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
