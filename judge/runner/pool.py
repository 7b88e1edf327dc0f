"""Several sessions of one counts scorer, so that several threads can score at once."""

from __future__ import annotations

from collections.abc import Sequence
from queue import SimpleQueue
from typing import TYPE_CHECKING

from judge.runner.session import Session
from judge.splits import Splits
from judge.verdicts import Failure

if TYPE_CHECKING:
    from judge.harness.scorer import Scores


class Pool:
    reads_counts = True

    def __init__(self, sessions: Sequence[Session]) -> None:
        self._idle: SimpleQueue[Session] = SimpleQueue()
        self._failure: Failure | None = None
        for session in sessions:
            self._idle.put(session)

    def score(self, splits: Splits) -> Scores:
        session = self._idle.get()
        try:
            if self._failure:
                raise self._failure
            return session.score(splits)
        except Failure as failure:
            self._failure = self._failure or failure
            raise
        finally:
            self._idle.put(session)
