"""Scoring one node at a time, when the tree asks. It serves every scorer and every node."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from judge.harness.folds import Rows
from judge.harness.node import BestSplits, Split, Stall
from judge.harness.scorer import Scorer, Scores
from judge.harness.search.sorted_data import Flags, RankedTable
from judge.harness.thresholds import goes_second, thresholds_after
from judge.splits import Splits

_KEPT_CELLS = 1_000_000  # About 20 MB for each dataset.
_CELLS_PER_NODE = 300


class Candidates:
    """Every way to split one node, in the original's order: by attribute, then by threshold."""

    def __init__(self, table: RankedTable, rows: Rows, unused: Flags) -> None:
        # These have a line for each attribute, and a column for each row.
        ranks = table.ranks.take(rows, axis=1)
        order = ranks.argsort(axis=1, kind="stable")
        values = table.columns.take(rows.take(order) + table.column_starts[:, None])
        thresholds = thresholds_after(values)
        group_sizes = np.empty(0, dtype=np.intp)
        if len(table.discrete):  # An unused one has a single split, with threshold 0.
            thresholds[table.discrete] = np.nan
            thresholds[table.discrete[unused], -1] = 0
            slots = ranks.take(table.discrete, axis=0) + table.group_starts[:-1, None]
            group_sizes = np.bincount(slots.ravel(), minlength=table.group_starts[-1])

        places = (~np.isnan(thresholds)).ravel().nonzero()[0]
        self.attributes, self.thresholds = places // len(rows), thresholds.take(places)
        cuts = places + 1  # Where each split's second group starts.
        for attribute in table.inexact:  # A rounded or infinite midpoint moves its cut.
            own = self.attributes == attribute
            cuts[own] = attribute * len(rows) + values[attribute].searchsorted(self.thresholds[own])
        self.discrete = table.is_discrete.take(self.attributes)
        self.make_progress = self.discrete | (cuts % len(rows) > 0)
        self.divisible = bool(
            np.count_nonzero(self.make_progress) and np.count_nonzero(ranks != ranks[:, :1])
        )

        # The splits as the scorer is told of them.
        split_counts = np.bincount(self.attributes, minlength=len(ranks))
        self.continuous = table.continuous[split_counts.take(table.continuous) > 0].tolist()
        labels = table.labels.take(rows)
        numbers = [len(rows)], table.group_counts, split_counts, cuts, group_sizes, order.ravel()
        arrays = [np.asarray(each, np.int32).data for each in numbers]
        arrays += labels.data, labels.take(order.ravel()).data
        self.splits = Splits(table.class_count, *arrays)

    def best(self, scores: Scores) -> BestSplits:
        top = scores[scores.argmax()]
        best = BestSplits(self._splits_where(scores == top), self.continuous)
        if not any(split.makes_progress for split in best.splits):
            useful = self.make_progress
            next_top = scores[useful].max()
            continuous = np.unique(self.attributes[useful & ~self.discrete]).tolist()
            runners_up = BestSplits(self._splits_where(useful & (scores == next_top)), continuous)
            best.stall = Stall(float(top), runners_up, float(next_top), scores.tobytes())
        return best

    def _splits_where(self, wanted: Flags) -> list[Split]:
        fields = self.thresholds, self.attributes, self.discrete, self.make_progress
        return list(map(Split, *[field[wanted].tolist() for field in fields]))


class _Kept(dict[bytes, Candidates]):
    """Right answers grow nearly the same trees, so a class meets the same nodes again."""

    cells = 0


_kept: WeakKeyDictionary[RankedTable, _Kept] = WeakKeyDictionary()


@dataclass(slots=True, eq=False)
class SingleNode:
    counts: list[int]
    table: RankedTable
    scorer: Scorer
    rows: Rows
    unused: Flags
    """For each discrete attribute, whether no split above has used it."""

    def candidates(self) -> Candidates:
        if self.scorer.reads_counts:  # Its few nodes here are not worth the memory.
            return Candidates(self.table, self.rows, self.unused)
        kept = _kept.setdefault(self.table, _Kept())
        key = self.rows.tobytes() + self.unused.tobytes()
        if (found := kept.get(key)) is None:
            kept[key] = found = Candidates(self.table, self.rows, self.unused)
            kept.cells += len(found.splits.order) + len(found.splits.group_sizes) + _CELLS_PER_NODE
            if kept.cells > _KEPT_CELLS:
                _kept[self.table] = _Kept()
        return found

    def best_splits(self) -> BestSplits | None:
        candidates = self.candidates()
        if not candidates.divisible:
            return None
        return candidates.best(self.scorer.score(candidates.splits))

    def children(self, split: Split) -> Sequence[SingleNode | None]:
        table, unused = self.table, self.unused
        values = table.columns[split.attribute].take(self.rows)
        if split.discrete:
            unused = unused & (table.discrete != split.attribute)
            groups: dict[int, Any] = defaultdict(list)
            for place, value in enumerate(values.astype(int).tolist()):
                groups[value].append(place)
        else:
            second = goes_second(values, split.threshold)
            groups = {0: ~second, 1: second}
        children: list[SingleNode | None] = [None] * table.widths[split.attribute]
        for group, members in groups.items():
            if len(rows := self.rows[members]):
                children[group] = single_node(table, self.scorer, rows, unused)
        return children


def single_node(
    table: RankedTable, scorer: Scorer, rows: Rows, unused: Flags | None = None
) -> SingleNode:
    counts = np.bincount(table.labels.take(rows), minlength=table.class_count).tolist()
    if unused is None:
        unused = np.ones(len(table.discrete), dtype=bool)
    return SingleNode(counts, table, scorer, rows, unused)
