"""Holding the counts form to its promise, that each score depends on its own split alone."""

import numpy as np

from judge.checking.examples import Signature, Table
from judge.harness.scorer import Scores
from judge.messages import Message
from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.runner.worker.counts import count_batches
from judge.splits import Splits, splits_of_counts
from judge.verdicts import Failure, Verdict

_SAMPLED_REQUESTS = (1, 3)
"""In a run, these are the roots, and then several nodes side by side."""
_ROUNDING = 1e-4
"""Of the largest score. In single precision, the last bits can depend on a place in the array."""


class Rescoring:
    """Scores as the session does, but scores a sample again, alone and in other company.

    A score that moves is a `WA` failure. The extra calls are not counted.
    """

    reads_counts = True

    def __init__(self, runner: Runner, session: Session) -> None:
        self._runner, self._session = runner, session
        self._requests = 0

    def score(self, splits: Splits) -> Scores:
        scores = self._session.score(splits)
        self._requests += 1
        if self._requests in _SAMPLED_REQUESTS and len(scores):
            calls = self._session.calls
            try:
                self._rescore(splits, scores)
            finally:
                self._session.calls = calls
        return scores

    def _rescore(self, splits: Splits, scores: Scores) -> None:
        counts = next(count_batches(splits))
        order = scores[: len(counts)].argsort()
        picks = order[[0, len(order) // 2, -1]]  # The worst, a middling one and the best.
        sample: list[Table] = counts[picks].tolist()
        noise = _ROUNDING * float(np.abs(scores).max(where=np.isfinite(scores), initial=0.01))

        def differ(one: float, other: float) -> bool:
            return abs(one - other) > noise  # Never for NaN, or for infinities of one sign.

        for split, before in zip(sample, scores[picks].tolist(), strict=True):
            lone, company = [split], _among_unrelated(split)
            alone, among = self._middle_score(lone), self._middle_score(company)
            if not (differ(alone, before) or differ(alone, among)):
                continue
            if differ(alone, again := self._middle_score(lone)):
                message = Message("check.scores_twice", first=alone, second=again)
                raise self._failure(message, "earlier_calls", lone, lone)
            other, shown = (among, company) if differ(alone, among) else (before, None)
            message = Message("check.scores_in_company", alone=alone, among=other)
            raise self._failure(message, "other_splits", lone, shown)

    def _middle_score(self, tables: list[Table]) -> float:
        counts = np.ascontiguousarray(np.transpose(tables), dtype=np.int32)
        try:
            return float(self._session.score(splits_of_counts(counts.data))[len(tables) // 2])
        except Failure:
            if self._session.alive:
                return np.nan  # If the failure matters, the run will meet it on a call of its own.
            raise

    def _failure(
        self, message: Message, mistake: str, first: list[Table], second: list[Table] | None
    ) -> Failure:
        """`first` and `second` are two calls that show it, if there are small ones."""
        failure = Failure(Verdict.WA, message)
        signature = Signature.of(self._runner, self._session.form, class_count=len(first[0][0]))
        failure.fault.mistake = mistake
        if second:
            failure.fault.example = signature.counts_example([first, second], "==")
            failure.fault.should_be = signature.true
        return failure


def _among_unrelated(table: Table) -> list[Table]:
    """Between a useless split and a good one of other nodes, so it is neither first nor last."""
    groups, classes = range(len(table)), range(len(table[0]))
    return [
        [[1 + group for _ in classes] for group in groups],
        table,
        [[int(label == group % len(classes)) for label in classes] for group in groups],
    ]
