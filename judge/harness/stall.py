"""What to do when the best split leaves all rows together, where the original never returns."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge.harness.node import Contest
from judge.verdicts import Failure, Verdict

ROUNDING_TOLERANCE = 1e-4
"""A useful split this close to the best score lost by rounding. Relative, for scores beyond ±1."""
IDENTICAL_VISITS = 3
MAX_VISITS = 1000


class StallWatch:
    """Follows the visits in a row at which only one-sided splits win. They are to the same rows."""

    def __init__(self) -> None:
        self.rescues = 0
        self._visits = self._identical = 0
        self._scores = b""

    def review(self, contest: Contest) -> Contest:
        """The contest to choose from: this one, unless it would come back for ever."""
        fallback = contest.fallback
        if fallback is None:
            self._visits = self._identical = 0
            return contest

        self._visits += 1
        self._identical = self._identical + 1 if contest.scores == self._scores else 1
        self._scores = contest.scores
        if self._identical < IDENTICAL_VISITS and self._visits <= MAX_VISITS:
            return contest

        if self._identical >= IDENTICAL_VISITS and lost_by_rounding(contest):
            self.rescues += 1
            self._visits = self._identical = 0
            return fallback
        raise Failure(
            Verdict.NO_SPLIT,
            f"the best score, {contest.best_score:.6g}, goes to a split that leaves all rows in "
            f"one group, so the tree never ends; real splits get {fallback.best_score:.6g} at most",
        )


def lost_by_rounding(contest: Contest) -> bool:
    fallback = contest.fallback
    return fallback is not None and bool(within_rounding(fallback.best_score, contest.best_score))


def within_rounding(scores: ArrayLike, best: ArrayLike) -> NDArray[np.bool_]:
    # Scores rounded to four places differ by a hair over 1e-4.
    allowed = (ROUNDING_TOLERANCE + 1e-9) * np.maximum(1, np.abs(best))
    with np.errstate(all="ignore"):
        return np.asarray(np.isfinite(best) & (np.subtract(best, scores) <= allowed))
