"""How far a run has come, and an early word when it is going to be long."""

import time
from collections.abc import Callable
from typing import NamedTuple

from judge.splits import Splits

_ROOTS_PER_TREE = 4
"""A first guess at the cost of a tree, in scorings of its root."""
_CALL_COST_IN_LABELS = 150
_ESTIMATE_AFTER_SECONDS = 2
_LONG_RUN_SECONDS = 30


class Listener(NamedTuple):
    """Who hears about a run. By default, nobody."""

    on_progress: Callable[[float], None] | None = None
    """Gets the fraction that is done."""
    on_estimate: Callable[[str], None] | None = None
    """Gets a sentence, once, if the run is going to be long."""


class Progress:
    def __init__(self, fold_count: int, listener: Listener, cpp: bool) -> None:
        self._fold_count, self._cpp = fold_count, cpp
        self._show, self._warn = listener
        self._folds_done = 0
        self._work = self._work_before_fold = self._work_per_fold = 0.0
        self._started = time.monotonic()

    def on_scores(self, splits: Splits, count: int) -> None:
        """Follow a list scorer, whose calls cost more as the node is larger."""
        cost = len(splits.labels) + _CALL_COST_IN_LABELS
        if not self._work:
            self._started = time.monotonic()
            self._work_per_fold = _ROOTS_PER_TREE * cost * len(splits)
        self._work += cost * count
        in_fold = min((self._work - self._work_before_fold) / self._work_per_fold, 0.95)
        fraction = (self._folds_done + in_fold) / self._fold_count
        if self._show:
            self._show(fraction)
        elapsed = time.monotonic() - self._started
        long_run = elapsed > max(_ESTIMATE_AFTER_SECONDS, _LONG_RUN_SECONDS * fraction)
        if self._warn and long_run and fraction:
            self._warn(_estimate(elapsed / fraction, self._cpp))
            self._warn = None

    def on_fold(self) -> None:
        self._folds_done += 1
        self._work_before_fold = self._work
        self._work_per_fold = self._work / self._folds_done
        if self._show:
            self._show(self._folds_done / self._fold_count)


def _estimate(seconds: float, cpp: bool) -> str:
    units = ((2 * 86400, 86400, "days"), (2 * 3600, 3600, "hours"), (120, 60, "minutes"))
    size, unit = next(((size, unit) for least, size, unit in units if seconds > least), (1, "s"))
    language = " in Python" if cpp else ""
    return (
        f"This run will take about {seconds / size:.0f} {unit}: the function is called for every "
        "threshold, with all the node's labels. For a large dataset, define calc_scores(counts)"
        f"{language} in its place; the judge's submissions/counts/ folder has examples."
    )
