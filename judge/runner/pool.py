"""Several sessions of one counts scorer, so that several threads can score at once."""

from collections.abc import Sequence
from queue import SimpleQueue

from judge.harness.scorer import Scorer, Scores
from judge.splits import Splits
from judge.verdicts import Failure


class Pool:
    reads_counts = True

    def __init__(self, sessions: Sequence[Scorer]) -> None:
        self._idle: SimpleQueue[Scorer] = SimpleQueue()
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
