"""A dataset sorted once, so that a node needs only small integers to find its splits."""

import numpy as np

from judge.data.dataset import Dataset

# From here up, adding 1 to a double and halving the sum are no longer exact enough to trust.
_HUGE = 2.0**51


class RankedTable:
    """Each cell as its rank among the distinct values of its attribute.

    `levels[attribute, rank]` gives the value back. A discrete cell's rank is its group, and a
    gap has the top rank, so it sorts last.
    """

    def __init__(self, dataset: Dataset) -> None:
        self.columns = np.ascontiguousarray(dataset.cells.T)
        self.labels = dataset.labels
        self.class_count = len(dataset.classes)
        self.group_counts = np.array([len(a.values) for a in dataset.attributes], dtype=np.int32)
        self.continuous = self.group_counts == 0
        self.discrete = np.flatnonzero(self.group_counts)
        self.discrete_places = {int(index): place for place, index in enumerate(self.discrete)}
        self.split_widths = [count or 2 for count in self.group_counts.tolist()]
        self.most_groups = max(self.split_widths)
        self.attribute_count = len(dataset.attributes)
        self.group_cells = int(self.group_counts.sum()) * self.class_count
        """How many counts a node's discrete splits hold, however few rows it has."""

        order = self.columns.argsort(axis=1)
        values = np.take_along_axis(self.columns, order, axis=1)
        lower, upper = values[:, :-1], values[:, 1:]
        rises, gaps = lower < upper, np.isnan(values)
        ranks = np.zeros(values.shape, dtype=np.int32)
        rises.cumsum(axis=1, out=ranks[:, 1:])
        ranks[self.discrete] = values[self.discrete]
        self.gap_rank = max(int(ranks.max()) + 1, int(self.group_counts.max()))
        ranks[gaps] = self.gap_rank
        self.has_gaps = bool(gaps.any())

        self.ranks = np.empty_like(ranks)
        np.put_along_axis(self.ranks, order, ranks, axis=1)
        self.levels = np.full((len(values), self.gap_rank + 1), np.nan)
        np.put_along_axis(self.levels, ranks, values, axis=1)

        with np.errstate(over="ignore"):
            rounds_down = rises & ((lower + upper) / 2 <= lower)
        # Attributes where a midpoint may fail to separate the two values that it comes from.
        self.inexact = np.flatnonzero(rounds_down.any(axis=1) | (abs(values) >= _HUGE).any(axis=1))
