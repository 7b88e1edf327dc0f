"""A submission made ready to run, as many times as a command needs."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from judge.runner.limits import Limits
from judge.runner.process_session import ProcessSession
from judge.runner.session import FunctionSession, Session, name_of
from judge.runner.worker.calling import REPORT_SECONDS
from judge.submission.read import read_submission
from judge.submission.source import CALC_SCORE, Function, Submission, is_notebook
from judge.support.errors import JudgeError


class Runner(ABC):
    name: str
    sha256: str | None = None
    limits = Limits()
    function = CALC_SCORE
    is_cpp = False
    isolated = True
    """Each session is a process of its own, with fresh state."""
    notes: tuple[str, ...] = ()

    @abstractmethod
    def start(self, patience_seconds: float | None = None) -> Session:
        """Begin a session, without waiting for the submission to load.

        With `patience_seconds`, a call may take only that long and each score is sent at once,
        so that a crash or a hang can be put down to one input.
        """

    def warm_up(self) -> None:  # noqa: B027 (optional)
        """Get the next session under way, without waiting for it."""

    def close(self) -> None:  # noqa: B027 (optional)
        """End whatever was started and is not a session of the caller's."""


class FunctionRunner(Runner):
    isolated = False

    def __init__(self, function: Callable[..., Any], wanted: Function = CALC_SCORE) -> None:
        self.function = wanted
        self.name = name_of(function)
        self._function = function

    def start(self, patience_seconds: float | None = None) -> Session:
        return FunctionSession(self._function, self.function.takes_labels)


class ProcessRunner(Runner):
    def __init__(self, submission: Submission, limits: Limits) -> None:
        self.name, self.sha256 = submission.name, submission.sha256
        self.submission, self.limits = submission, limits
        self.function, self.notes = submission.function, submission.notes

    def start(self, patience_seconds: float | None = None) -> Session:
        return self._open_session(self.job(), patience_seconds)

    def _open_session(self, job: dict[str, Any], patience_seconds: float | None) -> ProcessSession:
        job = job | {
            "function": self.function.name,
            "takes_labels": self.function.takes_labels,
            "report_seconds": 0 if patience_seconds else REPORT_SECONDS,
        }
        return ProcessSession(job, self.limits, patience_seconds)

    @abstractmethod
    def job(self) -> dict[str, Any]:
        """What the worker needs in order to load the submission."""


class PythonRunner(ProcessRunner):
    _spare: Session | None = None

    def warm_up(self) -> None:
        with suppress(JudgeError):  # `start` will meet it again.
            self._spare = self.start()

    def start(self, patience_seconds: float | None = None) -> Session:
        if self._spare is None or patience_seconds:
            return super().start(patience_seconds)
        session, self._spare = self._spare, None
        return session

    def close(self) -> None:
        if self._spare:
            self._spare.close()

    def job(self) -> dict[str, Any]:
        entry, files = self.submission.entry, dict(self.submission.files)
        if is_notebook(files[entry]):
            from judge.submission.notebook import notebook_source

            files[entry] = notebook_source(files[entry])
        job = {"kind": "python", "entry": entry, "files": files, "imports": self.limits.imports}
        return job | {"names": self.function.names()}


Runnable = str | os.PathLike[str] | Submission | Runner | Callable[..., Any]
"""A path, a built-in criterion's name, code that has been read or opened, or a function."""
Source = Runnable


@contextmanager
def open_runner(
    source: Runnable, limits: Limits | None = None, function: Function = CALC_SCORE
) -> Iterator[Runner]:
    """A runner that is already open is lent as it is. A `Submission` names its own function."""
    if isinstance(source, Runner):
        yield source
        return
    runner = (
        FunctionRunner(source, function)
        if callable(source)
        else _for_files(source, limits or Limits(), function)
    )
    try:
        yield runner
    finally:
        runner.close()


def _for_files(
    source: str | os.PathLike[str] | Submission, limits: Limits, function: Function
) -> Runner:
    submission = source if isinstance(source, Submission) else read_submission(source, function)
    if submission.is_cpp:
        from judge.runner.cpp.runner import CppRunner

        return CppRunner(submission, limits)
    return PythonRunner(submission, limits)
