"""From trials to a table: each method's mean and interval, and its gap to the best."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

import numpy as np

from judge.comparison import significance
from judge.comparison.trial import Trial
from judge.harness.tree import TreeSize


@dataclass
class Score:
    """In percent, and over all seeds."""

    mean: float
    """Of the precisions that `judge SUBMISSION --seed` prints."""
    spread: float | None
    """The standard deviation of all folds' precisions. None where there is only one."""
    interval: tuple[float, float]
    training: float
    size: TreeSize | None
    """Of the mean tree."""
    cpu_seconds: float
    """For one seed."""
    confusion: list[list[int]]
    gap: float = 0.0
    p_value: float | None = None
    """That there is no gap. None for the best."""
    adjusted_p_value: float | None = None

    @property
    def significant(self) -> bool | None:
        return None if self.adjusted_p_value is None else self.adjusted_p_value < significance.LEVEL


@dataclass
class Standing:
    name: str
    is_baseline: bool
    trials: list[Trial]
    """By seed, and up to the first that failed."""
    score: Score | None = field(default=None, init=False)
    """None if a trial failed: a mean over the seeds that worked would flatter it."""


def rank(standings: Sequence[Standing]) -> list[Standing]:
    """Fill in the scores. The best comes first, and failures last."""
    scored = [(row, _score(row.trials)) for row in standings if row.trials[-1].folds]
    scored.sort(key=lambda pair: -pair[1].mean)
    p_values = [_p_value(scored[0][0].trials, row.trials) for row, _ in scored[1:]]
    for (_, score), p, adjusted in zip(
        scored[1:], p_values, significance.holm(p_values), strict=True
    ):
        score.gap, score.p_value = round(scored[0][1].mean - score.mean, 6), p
        score.adjusted_p_value = adjusted
    for row, score in scored:
        row.score = score
    return [row for row, _ in scored] + [row for row in standings if row.score is None]


def _score(trials: Sequence[Trial]) -> Score:
    mean, folds = round(fmean(trial.precision for trial in trials), 6), _all_folds(trials)
    if trials[0].right is None:
        margin = significance.corrected_margin(folds, len(trials[0].folds))
        low, high = mean - margin, mean + margin
    else:
        shares = significance.wilson_interval(mean / 100, len(trials[0].right))
        low, high = (100 * share for share in shares)
    sizes = [size for trial in trials for size in trial.sizes]
    return Score(
        mean,
        spread=stdev(folds) if len(folds) > 1 else None,
        interval=(max(0.0, low), min(100.0, high)),
        training=round(fmean(trial.training_precision for trial in trials), 6),
        size=TreeSize(*map(fmean, zip(*sizes, strict=True))) if sizes else None,
        cpu_seconds=fmean(trial.cpu_seconds for trial in trials),
        confusion=np.sum([trial.confusion for trial in trials], axis=0).tolist(),
    )


def _p_value(best: Sequence[Trial], other: Sequence[Trial]) -> float:
    if best[0].right is None:
        differences = [a - b for a, b in zip(_all_folds(best), _all_folds(other), strict=True)]
        return significance.corrected_t_test(differences, len(best[0].folds))
    # Seeds reuse a hold-out's rows, so they add no evidence: the gap must hold for each of them.
    return max(map(_held_out_p_value, best, other))


def _held_out_p_value(best: Trial, other: Trial) -> float:
    assert best.right is not None and other.right is not None
    wins, losses = int(np.sum(best.right & ~other.right)), int(np.sum(~best.right & other.right))
    return significance.mcnemar_test(wins, losses) if wins > losses else 1.0


def _all_folds(trials: Sequence[Trial]) -> list[float]:
    return [fold for trial in trials for fold in trial.folds]
