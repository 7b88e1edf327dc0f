"""Cross-validation: grow a tree for each fold, and test it on the rows that it has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from judge.data.dataset import Dataset
from judge.harness.folds import Fold
from judge.harness.grow import grow
from judge.harness.lookahead import BATCH_CELLS
from judge.harness.node import Node, Rows
from judge.harness.pruning import prune_after, prune_before, set_aside
from judge.harness.rand import Rand
from judge.harness.search import Search
from judge.harness.stall import StallWatch
from judge.harness.tree import Tree, leaves_reached


@dataclass(frozen=True)
class FoldResult:
    tree: Tree
    accuracy: float
    training_accuracy: float
    confusion: list[list[int]]
    """Test rows by true class, then by predicted class."""
    untrained_rows: int
    """Test rows that ended in a branch that no training row took."""
    rescues: int
    """Nodes where a one-sided split won by rounding, and was passed over."""


def validate(
    dataset: Dataset, folds: Sequence[Fold], search: Search, rand: Rand, threads: int = 1
) -> Iterator[FoldResult]:
    """Yield each fold's result. One stream of draws runs on from the shuffle through every tree."""
    prune = {"pre": prune_before, "post": prune_after}.get(search.plan.prune or "")
    parts = [
        set_aside(dataset, fold.train, search.plan.seed) if prune else (fold.train, fold.train[:0])
        for fold in folds
    ]
    roots = _roots(search, [growing for growing, _ in parts], threads)
    for fold, (_, validation), root in zip(folds, parts, roots, strict=True):
        stalls = StallWatch()
        tree = grow(root, search, rand, stalls)
        if prune:
            tree = prune(tree, dataset, validation, rand)
        confusion, untrained_rows = _test(tree, dataset, fold.test)
        trained_right = sum(node.counts[node.label] for node in tree if not node.children)
        trained_right += _right(_test(tree, dataset, validation)[0])
        yield FoldResult(
            tree,
            accuracy=_right(confusion) / len(fold.test),
            training_accuracy=trained_right / len(fold.train),
            confusion=confusion,
            untrained_rows=untrained_rows,
            rescues=stalls.rescues,
        )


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


def _test(tree: Tree, dataset: Dataset, rows: Rows) -> tuple[list[list[int]], int]:
    leaves = [tree[place] for place in leaves_reached(tree, dataset, rows)]
    confusion = np.zeros((len(dataset.classes),) * 2, dtype=int)
    predicted = np.array([leaf.label for leaf in leaves], dtype=int)
    np.add.at(confusion, (dataset.labels[rows], predicted), 1)
    return confusion.tolist(), sum(not any(leaf.counts) for leaf in leaves)


def _right(confusion: list[list[int]]) -> int:
    return sum(row[label] for label, row in enumerate(confusion))
