"""A dataset sorted once, so that a node needs only small integers to find its splits."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from judge.data.dataset import Dataset

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# From here up, adding 1 to a double and halving the sum are no longer exact enough to trust.
_HUGE = 2.0**51


class RankedTable:
    """Each cell as its rank among the distinct values of its attribute.

    `values[attribute, rank]` gives the value back. A discrete cell's rank is its group, and a
    gap has the top rank, so it sorts last. Arrays go attribute by attribute.
    """

    @np.errstate(over="ignore")
    def __init__(self, dataset: Dataset) -> None:
        self.columns = np.ascontiguousarray(dataset.cells.T)
        self.labels = dataset.labels
        self.class_count = len(dataset.classes)
        self.group_counts = np.array([len(a.values) for a in dataset.attributes], dtype=np.int32)
        """0 for a continuous attribute."""
        self.is_discrete = self.group_counts > 0
        self.discrete = np.flatnonzero(self.is_discrete)
        self.continuous = np.flatnonzero(~self.is_discrete)
        self.widths = np.where(self.is_discrete, self.group_counts, 2)
        """How many children a split on each attribute has."""
        self.group_starts = np.cumsum([0, *self.group_counts[self.discrete]])
        self.column_starts = np.arange(len(self.columns)) * len(self.labels)

        order = _order(self.columns, self.column_starts[:, None])
        values = self.columns.take(order)
        rises, gaps = values[:, :-1] < values[:, 1:], np.isnan(values)
        ranks = np.zeros(values.shape, dtype=np.int32)
        rises.cumsum(axis=1, dtype=np.int32, out=ranks[:, 1:])
        ranks[self.discrete] = values[self.discrete]
        self.rank_counts = np.maximum(ranks[:, -1] + 1, self.group_counts)
        self.gap_rank = int(self.rank_counts.max())
        self.has_gaps = gaps[:, -1].copy()
        ranks[gaps] = self.gap_rank

        # numpy's stable sort is a radix sort for narrow integers.
        self.ranks = np.empty(ranks.shape, dtype=np.min_scalar_type(self.gap_rank))
        self.ranks.ravel()[order] = ranks.astype(self.ranks.dtype)
        self.values = np.full((len(values), self.gap_rank + 1), np.nan)
        for distinct, rank, value in zip(self.values, ranks, values, strict=True):
            distinct[rank] = value

        lower, upper = self.values[:, :-1], self.values[:, 1:]
        self.is_inexact = (((lower + upper) / 2 <= lower) | (abs(lower) >= _HUGE)).any(axis=1)
        """Whether a midpoint may fail to separate the two values that it comes from."""
        self.inexact = np.flatnonzero(self.is_inexact)


def _order(columns: NDArray[np.float64], starts: Indices) -> Indices:
    """Sort roughly first, since `argsort` alone is slow where many values are equal."""
    # Doubles from 0 up are in the order of their bits. The last bits give way to the cell's place.
    last_bits = (1 << columns.size.bit_length()) - 1
    keys = (columns - np.fmin.reduce(columns, axis=1, keepdims=True)).view(np.int64)
    rough: Indices = np.sort(keys & ~last_bits | np.arange(columns.shape[1]) + starts) & last_bits
    return rough.take(columns.take(rough).argsort(kind="stable") + starts)


_tables: WeakKeyDictionary[Dataset, RankedTable] = WeakKeyDictionary()


def ranked(dataset: Dataset) -> RankedTable:
    """A class's submissions, and a comparison's seeds, share the dataset's one table."""
    if dataset not in _tables:
        _tables[dataset] = RankedTable(dataset)
    return _tables[dataset]
