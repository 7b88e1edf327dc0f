"""Putting the probes to a submission: as they are, or changed so as to set a mistake right."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np

from judge.checking.probes import Mask, Probes
from judge.diagnosis.rescoring import Rescoring
from judge.harness.scorer import Scorer, Scores
from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.splits import Groups, Splits, splits_of
from judge.verdicts import Failure, Fault

_FIRST_BATCH = 100
"""Most failures show at once, before the other batches have been built."""


@dataclass(frozen=True, eq=False)
class Calls:
    probes: Probes
    set_aside: Mask | None = None
    """Probes that are left out. Their scores are NaN, which never counts as wrong."""
    minus_one_as: int = -1
    """What to write for the label −1."""
    in_order: bool = False
    """Each group's labels are sorted."""
    as_arrays: bool = False
    one_at_a_time: bool = False
    """The counts form is given one split in each call."""
    twice: bool = False
    """Each call is made twice running, and its score is how much the second adds to the first."""

    def score(self, runner: Runner, session: Session) -> Scores:
        scorer: Scorer = session
        if session.reads_counts and not (self.one_at_a_time or self.twice):
            scorer = Rescoring(runner, session)
        scores = np.full(len(self.probes.cases), np.nan)
        batches = _plain_batches(self) if self is plain_calls(self.probes) else self._batches()
        for numbers, splits in batches:
            batch = scorer.score(splits)
            scores[numbers] = batch[1::2] - batch[::2] if self.twice else batch
        return scores

    def _batches(self) -> Iterator[tuple[list[int], Splits]]:
        """The splits of a batch must have the same number of groups."""
        probes, widths = self.probes, self.probes.widths.tolist()
        left_out = [False] * len(widths) if self.set_aside is None else self.set_aside.tolist()
        kept = [probe for probe, is_left_out in enumerate(left_out) if not is_left_out]
        # Labels start at 0 only where there are three classes or more.
        class_count = probes.class_count if self.minus_one_as == -1 else 3

        def batch_of(probe: int) -> object:
            return probe if self.one_at_a_time else (widths[probe], probe < _FIRST_BATCH)

        for _, run in groupby(kept, batch_of):
            numbers = list(run)
            cases = [self._changed(probes.cases[probe]) for probe in numbers]
            if self.twice:
                cases = [case for case in cases for _ in range(2)]
            yield numbers, splits_of(cases, class_count)

    def _changed(self, groups: Groups) -> Groups:
        if self.minus_one_as != -1:
            groups = [[1 if label == 1 else self.minus_one_as for label in g] for g in groups]
        return list(map(sorted, groups)) if self.in_order else groups


@cache
def plain_calls(probes: Probes) -> Calls:
    return Calls(probes)


@cache
def _plain_batches(calls: Calls) -> list[tuple[list[int], Splits]]:
    return list(calls._batches())


class Reruns:
    """Runs a submission again, in sessions that are started when first needed."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.faults: list[Fault] = []
        self._sessions: dict[bool, Session] = {}

    def score(self, calls: Calls) -> Scores:
        session = self._sessions.get(calls.as_arrays)
        if not (session and session.alive):
            session = self._sessions[calls.as_arrays] = self.runner.start(as_arrays=calls.as_arrays)
        try:
            return calls.score(self.runner, session)
        except Failure as failure:
            self.faults.append(failure.fault)
            raise

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()
