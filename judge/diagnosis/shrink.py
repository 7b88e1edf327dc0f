"""Finding a small input on which a submission fails in the same way as it did in the run."""

import time

from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.splits import Groups, Splits, class_labels, groups_at
from judge.verdicts import Failure, Verdict

BUDGET_SECONDS = 2.0
PATIENCE_SECONDS = 0.4


class Reproducer:
    """Tries inputs on a submission, starting it again whenever one kills it."""

    def __init__(self, runner: Runner, failure: Failure, class_count: int) -> None:
        self._runner, self._failure, self._class_count = runner, failure, class_count
        self._session: Session | None = None
        self._deadline = time.monotonic() + BUDGET_SECONDS

    def smallest_input(self, splits: Splits) -> Groups | None:
        index = self._failure.index
        found = None if index is None else groups_at(splits, index)
        if found is None or len(found) == 2:
            low, *_, high = class_labels(self._class_count)
            # Those with an empty group come last, so that one is blamed only where it is to blame.
            tiny = [[[high], [low]], [[high, low], [high, low]], [[high, low], []]]
            if groups := next(filter(self.fails_on, tiny), None):
                return groups
        if found is None and (index := self._find_index(splits)) is not None:
            found = groups_at(splits, index)
        return self._shrink(found) if found and self.fails_on(found) else None

    def fails_on(self, groups: Groups, afresh: bool = False) -> bool:
        try:
            self._live_session(afresh).score_groups([groups], self._class_count)
        except Failure as failure:
            return _gist(failure) == _gist(self._failure)
        return False

    def close(self) -> None:
        if self._session:
            self._session.close()

    def _live_session(self, afresh: bool) -> Session:
        if afresh or not self._session or not self._session.alive:
            self.close()
            self._session = self._runner.start(PATIENCE_SECONDS)
        return self._session

    def _find_index(self, splits: Splits) -> int | None:
        """Run the node again. Scores now come one by one, so a crash shows where it was."""
        session = self._live_session(afresh=True)
        try:
            if not session.reads_counts:
                session.score(splits)
        except Failure:
            return min(session.calls, len(splits) - 1)
        return None

    def _shrink(self, groups: Groups) -> Groups:
        """Drop ever shorter stretches of each group, as long as the failure stays."""
        if self._keeps_failing(tidy := [sorted(group, reverse=True) for group in groups]):
            groups = tidy
        step = max(map(len, groups))
        while step and time.monotonic() < self._deadline:
            for place in range(len(groups)):
                for start in reversed(range(0, len(groups[place]), step)):
                    rest = groups[place][:start] + groups[place][start + step :]
                    if self._keeps_failing(
                        smaller := [*groups[:place], rest, *groups[place + 1 :]]
                    ):
                        groups = smaller
            step //= 2
        return groups

    def _keeps_failing(self, groups: Groups) -> bool:
        could_occur = len(set().union(*groups)) > 1  # A pure node is never split.
        return could_occur and time.monotonic() < self._deadline and self.fails_on(groups)


def _gist(failure: Failure) -> tuple[str, ...]:
    if failure.fault.verdict in (Verdict.TLE, Verdict.MLE):
        return (failure.fault.verdict,)
    if (
        failure.fault.verdict == Verdict.BAD_SCORE
    ):  # "the score is tuple", whatever is in the tuple.
        return failure.fault.verdict, *failure.fault.message.split()[:4]
    return failure.fault.verdict, failure.fault.message.partition(":")[0], failure.fault.traceback
