"""Methods over several datasets, by their ranks, as in Demšar (2006).

Scores on different datasets cannot be averaged fairly, but ranks can.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from judge.comparison.dataset_scores import DatasetScores
from judge.comparison.methods import MAJORITY_NAME
from judge.comparison.significance import LEVEL, Numbers


class MeanRank(NamedTuple):
    name: str
    mean_rank: float
    wins: int
    """On how many datasets its mean is above that of the row that all are held to."""
    ties: int
    losses: int


@dataclass(frozen=True)
class Ranks:
    rows: list[MeanRank]
    """The best first."""
    against: str
    datasets: int
    friedman_statistic: float
    friedman_p_value: float
    critical_difference: float
    """Nemenyi's: two mean ranks differ if they are at least this far apart."""

    @property
    def significant(self) -> bool:
        return self.friedman_p_value < LEVEL

    def level_groups(self) -> list[tuple[float, float]]:
        """The longest stretches of mean ranks within which no two differ."""
        ranks = [row.mean_rank for row in self.rows]
        reach = self.critical_difference if self.significant else np.inf
        starts: dict[float, float] = {}
        for place, low in enumerate(ranks):
            if near := [rank for rank in ranks[place + 1 :] if rank - low < reach]:
                starts.setdefault(near[-1], low)
        return [(low, high) for high, low in starts.items()]


def rank_over_datasets(tables: Sequence[DatasetScores], against: str | None = None) -> Ranks | None:
    """Of the methods that scored on every dataset. None without two of each, and a submission."""
    everywhere = set.intersection(*({row.name for row in table.scored} for table in tables))
    names = [row.name for row in tables[0].scored if row.name in everywhere]
    submissions = [name for name in names if not tables[0][name].baseline]
    # Nearly always last, it would make Friedman's test find a difference among equal criteria.
    if len(names) > 2 and against != MAJORITY_NAME:
        names.remove(MAJORITY_NAME)
    if len(tables) < 2 or len(names) < 2 or not submissions:
        return None
    from scipy import stats

    means = np.array([[table[name].mean for name in names] for table in tables])
    ranks = stats.rankdata(-means, axis=1)
    mean_ranks = dict(zip(names, ranks.mean(axis=0).tolist(), strict=True))
    if against not in names:
        against = min(submissions, key=mean_ranks.__getitem__)
    signs = np.sign(means - means[:, [names.index(against)]])
    rows = [
        MeanRank(name, mean_ranks[name], *(int(np.sum(column == sign)) for sign in (1, 0, -1)))
        for name, column in zip(names, signs.T, strict=True)
    ]
    (n, k), statistic = ranks.shape, _friedman_statistic(ranks)
    q = stats.studentized_range.ppf(1 - LEVEL, k, np.inf) / sqrt(2)
    return Ranks(
        sorted(rows, key=lambda row: row.mean_rank),
        against,
        datasets=n,
        friedman_statistic=statistic,
        friedman_p_value=float(stats.chi2.sf(statistic, k - 1)),
        critical_difference=float(q * sqrt(k * (k + 1) / (6 * n))),
    )


def _friedman_statistic(ranks: Numbers) -> float:
    """Allowing for ties. scipy's refuses two methods, and gives NaN where all are tied."""
    centred = ranks - ranks.mean()
    between, total = (centred.sum(axis=0) ** 2).sum(), (centred**2).sum()
    return float((ranks.shape[1] - 1) * between / total) if total else 0.0
