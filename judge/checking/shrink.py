"""Finding a small input on which a submission fails in the same way as it did before."""

from contextlib import closing

from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.splits import Groups, Splits, class_labels, groups_at
from judge.support.clock import running_seconds
from judge.verdicts import Failure, Fault, Verdict

_BUDGET_SECONDS = 2.0
_CALL_SECONDS = 1.0
_HANG_SECONDS = 0.1
"""Where the failure was a time-out, a call that takes this long has reproduced it."""


def small_input(runner: Runner, failure: Failure, class_count: int) -> Groups | None:
    """None if no single call, made first in a new session, fails in that way."""
    with closing(_Shrinker(runner, failure, class_count)) as shrinker:
        return shrinker.small_input()


def same_failure(one: Fault, other: Fault) -> bool:
    """The same kind of error on the same line, whatever numbers its message quotes."""
    return _kind_and_place(one) == _kind_and_place(other)


def python_error(fault: Fault) -> str:
    """Python's own line, such as "ZeroDivisionError: division by zero", or else nothing."""
    raised = fault.message.find("worker.raised")
    return str(raised.args["text"]) if raised else ""


def missing_name(fault: Fault) -> str | None:
    """The function or class that the submission should define, and does not."""
    absent = fault.message.find("worker.no_function") or fault.message.find("worker.no_class")
    return str(absent.args["name"]) if absent else None


def _kind_and_place(fault: Fault) -> tuple[object, ...]:
    if fault.verdict in (Verdict.TLE, Verdict.MLE):
        return (fault.verdict,)
    return fault.verdict, fault.message.id, fault.message.args.get("type"), fault.traceback


class _Shrinker:
    """Tries inputs on a submission, starting it again whenever one kills it."""

    def __init__(self, runner: Runner, failure: Failure, class_count: int) -> None:
        self._runner, self._failure, self._class_count = runner, failure, class_count
        self._session: Session | None = None
        self._failed_afresh: Groups | None = None
        self._deadline = running_seconds() + _BUDGET_SECONDS

    def small_input(self) -> Groups | None:
        splits, index = self._failure.splits, self._failure.index
        assert splits is not None
        found = None if index is None else groups_at(splits, index)
        tiny = self._tiny_inputs() if found is None or len(found) <= 2 else []
        if not (groups := next(filter(self._fails_on, tiny), None)):
            found = found or self._find_by_running(splits)
            groups = self._shrink(found) if found and self._fails_on(found) else None
        if groups is None or groups == self._failed_afresh:
            return groups
        self.close()
        return groups if self._fails_on(groups) else None

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def _tiny_inputs(self) -> list[Groups]:
        """An empty group comes last, so that one is shown only where it is to blame."""
        low, *_, high = class_labels(self._class_count)
        if self._runner.function.takes_labels:
            return [[[high, low]], [[high]], [[low]]]
        return [[[high], [low]], [[high, low], [high, low]], [[high, low], []]]

    def _fails_on(self, groups: Groups) -> bool:
        afresh = not (self._session and self._session.alive)
        session = self._restart() if afresh or not self._session else self._session
        try:
            session.score_groups([groups], self._class_count)
        except Failure as failure:
            fails = same_failure(failure.fault, self._failure.fault)
            self._failed_afresh = groups if fails and afresh else self._failed_afresh
            return fails
        return False

    def _restart(self) -> Session:
        self.close()
        hangs = self._failure.fault.verdict == Verdict.TLE
        self._session = self._runner.start(_HANG_SECONDS if hangs else _CALL_SECONDS)
        return self._session

    def _find_by_running(self, splits: Splits) -> Groups | None:
        """Scores now come one by one, so a crash shows where it was."""
        session = self._restart()
        try:
            if not session.reads_counts:
                session.score(splits)
        except Failure:
            return groups_at(splits, min(session.calls, len(splits) - 1))
        return None

    def _shrink(self, groups: Groups) -> Groups:
        """Drop ever shorter stretches of each group, as long as the failure stays."""
        if self._keeps_failing(tidy := [sorted(group, reverse=True) for group in groups]):
            groups = tidy
        step = max(map(len, groups))
        while step and running_seconds() < self._deadline:
            for place in range(len(groups)):
                for start in reversed(range(0, len(groups[place]), step)):
                    rest = groups[place][:start] + groups[place][start + step :]
                    smaller = [*groups[:place], rest, *groups[place + 1 :]]
                    if self._keeps_failing(smaller):
                        groups = smaller
            step //= 2
        return groups

    def _keeps_failing(self, groups: Groups) -> bool:
        fewest_classes = 1 if self._runner.function.takes_labels else 2  # No pure node is split.
        could_occur = len(set().union(*groups)) >= fewest_classes
        return could_occur and running_seconds() < self._deadline and self._fails_on(groups)
