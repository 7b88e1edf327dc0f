"""How much of a score, or of a gap between two, could be noise.

scipy is imported where it is used, since that takes longer than a small run.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVEL = 0.05

Numbers = NDArray[np.float64]


class Estimate(NamedTuple):
    """A score or a gap, with its noise. The fields are numbers, or arrays with one for each row."""

    mean: Any
    error: Any
    """The standard error."""
    freedom: Any = np.inf
    """Student's degrees of freedom. With infinitely many, the noise is normal."""

    @property
    def p_value(self) -> Any:
        """Two-sided, that the true mean is zero."""
        from scipy.special import stdtr

        with np.errstate(divide="ignore", invalid="ignore"):
            t = np.where(self.mean == 0, 0, np.abs(self.mean) / self.error)
        return 2 * stdtr(self.freedom, -t)

    @property
    def interval(self) -> tuple[float, float]:
        from scipy.special import stdtrit

        margin = self.error * stdtrit(self.freedom, 1 - LEVEL / 2)
        return float(self.mean - margin), float(self.mean + margin)


def over_folds(values: ArrayLike, folds: int) -> Estimate:
    """The mean of a value for each fold of each seed, with Nadeau and Bengio's standard error.

    That is √((1/n + test rows / training rows) × variance). Folds share training rows, so without
    the second term enough seeds would make any gap look significant.
    """
    values = np.asarray(values)
    n, variance = values.shape[-1], values.var(axis=-1, ddof=1)
    return Estimate(values.mean(axis=-1), np.sqrt((1 / n + 1 / (folds - 1)) * variance), n - 1)


def over_runs(estimates: Sequence[Estimate], datasets: Sequence[Hashable]) -> Estimate:
    """The mean of several runs, each on its dataset, with Welch's degrees of freedom.

    Noise partly cancels between datasets. Runs on one dataset share its luck, so theirs adds up.
    """
    by_dataset = defaultdict(list)
    for estimate, dataset in zip(estimates, datasets, strict=True):
        by_dataset[dataset].append(estimate)
    variances = np.array([sum(run.error for run in runs) ** 2 for runs in by_dataset.values()])
    freedoms = np.array([min(run.freedom for run in runs) for runs in by_dataset.values()])
    variance = variances.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = np.where(variance > 0, variance**2 / (variances.T**2 @ (1 / freedoms)), np.inf)
    mean = np.mean([estimate.mean for estimate in estimates], axis=0)
    return Estimate(mean, np.sqrt(variance) / len(estimates), freedom)


def error_over_rows(influences: Numbers, labels: NDArray[np.integer]) -> float:
    """The standard error of a hold-out's score, or gap, from each test row's influence on it.

    Each class counts as a sample of its own. For an AUC, this is DeLong's standard error.
    """
    classes = [influences[labels == label] for label in np.unique(labels)]
    return sqrt(sum(len(rows) * rows.var(ddof=1) for rows in classes if len(rows) > 1))


def paired_z_test(gap: float, influences: Numbers, labels: NDArray[np.integer]) -> float:
    """The p-value of a gap on a hold-out, from the difference of two methods' influences."""
    p_value = float(Estimate(gap, error_over_rows(influences, labels)).p_value)
    # The normal curve flatters a few rows: k of them all fall to one side by this chance.
    return max(p_value, mcnemar_test(int(np.count_nonzero(influences)), 0))


def mcnemar_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value, from the test rows that only one of two got right."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def wilson_interval(share: float, rows: int) -> tuple[float, float]:
    """The confidence interval for a share of independent rows."""
    _, z = Estimate(0, 1).interval
    centre = share + z * z / (2 * rows)
    margin = z * sqrt(share * (1 - share) / rows + (z / (2 * rows)) ** 2)
    return (centre - margin) / (1 + z * z / rows), (centre + margin) / (1 + z * z / rows)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, so that testing many gaps at once does not turn up false ones."""
    adjusted, running = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        running = max(running, (len(p_values) - rank) * p_values[place])
        adjusted[place] = min(1.0, running)
    return adjusted
