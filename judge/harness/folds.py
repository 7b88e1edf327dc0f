"""Which rows a tree is trained on, and which it is tested on."""

from typing import NamedTuple

import numpy as np

from judge.data.dataset import Dataset
from judge.harness.node import Rows
from judge.harness.plan import Plan
from judge.harness.rand import Rand
from judge.support.errors import InputError
from judge.support.text import plural


class Fold(NamedTuple):
    train: Rows
    test: Rows


def make_folds(dataset: Dataset, plan: Plan, rand: Rand) -> list[Fold]:
    rows = np.arange(len(dataset))
    if plan.holdout and dataset.test_rows:
        raise InputError("--holdout and --test both choose the test rows; give one of them")
    kept = len(dataset) - (plan.holdout or dataset.test_rows)
    if kept < 1:
        raise InputError(f"--holdout {plan.holdout} leaves none of {len(rows)} rows to train on")
    if plan.train_on_all:
        return [Fold(rows[:kept], rows[:kept])]
    if kept < len(dataset):
        return [Fold(rows[:kept], rows[kept:])]

    parts = stratify(dataset, rows, plan.folds, rand) if plan.folds <= len(rows) else []
    if not parts or not all(map(len, parts)):
        largest = int(np.bincount(dataset.labels).max())
        raise InputError(
            f"{plan.folds} folds would leave one empty: the largest class of {dataset.name} has "
            f"{plural(largest, 'row')}. Lower --folds, or use --holdout"
        )
    return [Fold(np.concatenate(parts[:i] + parts[i + 1 :]), part) for i, part in enumerate(parts)]


def stratify(dataset: Dataset, rows: Rows, count: int, rand: Rand) -> list[Rows]:
    """Shuffle each class in turn, and give each part an equal stretch of every class."""
    parts: list[list[int]] = [[] for _ in range(count)]
    labels = dataset.labels[rows]
    for label in range(len(dataset.classes)):
        members = rows[labels == label].tolist()
        rand.shuffle(members)
        for i, part in enumerate(parts):
            part += members[i * len(members) // count : (i + 1) * len(members) // count]
    return [np.array(part, dtype=np.intp) for part in parts]
