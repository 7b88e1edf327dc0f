"""Putting the probes to a submission: as they are, or changed so as to set a mistake right."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from judge.checking.probes import Mask, Probes
from judge.checking.rescoring import Rescoring
from judge.checking.variations import ALONE, TWICE, Variation
from judge.harness.scorer import Scorer, Scores
from judge.messages import Message
from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.splits import Splits, splits_of
from judge.support.clock import running_seconds
from judge.verdicts import Failure, Fault, Verdict

_BATCH = 1000
"""Most failures show at once, before the other batches have been built."""
_RERUN_CPU_SECONDS, _RERUN_WALL_SECONDS = 20, 120
"""For all the reruns of one check. One of an answer written with pandas takes about 2 s."""


@dataclass(frozen=True, eq=False)
class Calls:
    probes: Probes
    set_aside: Mask | None = None
    """Probes that are left out. Their scores are NaN, which never counts as wrong."""
    variations: tuple[Variation, ...] = ()

    @property
    def given_as(self) -> str:
        return next((each.given_as for each in self.variations if each.given_as), "")

    @property
    def from_zero(self) -> bool:
        return any(variation.from_zero for variation in self.variations)

    def score(self, runner: Runner, session: Session) -> Scores:
        alone, twice = ALONE in self.variations, TWICE in self.variations
        # Labels start at 0 only where there are three classes or more.
        class_count = 3 if self.from_zero else self.probes.class_count
        scorer: Scorer = session
        if session.reads_counts and not (alone or twice):
            scorer = Rescoring(runner, session)
        scores = np.full(len(self.probes.cases), np.nan)
        for numbers in self._batches(alone):
            batch = scorer.score(_splits(self.probes, numbers, self.variations, class_count))
            scores.put(numbers, batch[1::2] - batch[::2] if twice else batch)
        return scores

    def _batches(self, alone: bool) -> list[tuple[int, ...]]:
        """The splits of a batch must have the same number of groups."""
        kept = np.arange(len(self.probes.cases))
        kept = kept if self.set_aside is None else kept[~self.set_aside]
        ends = (np.diff(self.probes.widths[kept]) != 0) | (np.diff(kept // _BATCH) != 0)
        batches = np.split(kept, 1 + np.flatnonzero(ends | alone))
        return [tuple(batch.tolist()) for batch in batches if batch.size]


@lru_cache(maxsize=128)
def _splits(
    probes: Probes, numbers: tuple[int, ...], variations: tuple[Variation, ...], class_count: int
) -> Splits:
    cases = [probes.cases[probe] for probe in numbers]
    for variation in variations:
        cases = [variation.change(case) for case in cases for _ in range(1 + variation.twice)]
    return splits_of(cases, class_count)


@contextmanager
def _without_warnings() -> Iterator[None]:
    """A function in the user's own process would warn of input that only a rerun gives it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class Reruns:
    """Runs a submission again, in sessions that are started when first needed."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.faults: list[Fault] = []
        self._sessions: list[Session] = []
        self._live: dict[str, Session] = {}
        self._deadline = running_seconds() + _RERUN_WALL_SECONDS

    def score(self, calls: Calls) -> Scores:
        try:
            with nullcontext() if self.runner.isolated else _without_warnings():
                return calls.score(self.runner, self._session(calls.given_as))
        except Failure as failure:
            self.faults.append(failure.fault)
            raise

    def close(self) -> None:
        for session in self._sessions:
            session.close()

    def _session(self, given_as: str) -> Session:
        left = _RERUN_CPU_SECONDS - sum(session.spent.cpu_seconds for session in self._sessions)
        if left <= 0 or running_seconds() > self._deadline:
            raise Failure(Verdict.TLE, Message("check.no_time_left"))
        if given_as not in self._live or not self._live[given_as].alive:
            self._sessions.append(session := self.runner.start(given_as=given_as))
            self._live[given_as], session.budget_seconds = session, left
        return self._live[given_as]
