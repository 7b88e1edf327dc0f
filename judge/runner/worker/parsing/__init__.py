"""The only place where students' code is parsed: a limited worker, which runs none of it."""

import json
from importlib import import_module
from typing import Any

from judge.runner.confinement import confine_submission
from judge.splits import Splits
from judge.verdicts import Failure, Verdict


class ParsingProgram:
    """Calls one function of this package while it loads, and reports the answer as JSON."""

    def __init__(self, job: dict[str, Any], send: object) -> None:
        module, _, function = job["task"].partition(".")
        self._job, self._task = job, getattr(import_module(f"{__name__}.{module}"), function)

    def confine(self) -> str:
        return confine_submission(self._job)

    def load(self) -> bytes:
        answer = self._task(*self._job["arguments"])
        return b"\n" + json.dumps(answer, ensure_ascii=False).encode(errors="replace")

    def score(self, splits: Splits) -> None:
        raise TypeError("a parser scores nothing")

    def describe(self, error: BaseException) -> Failure:
        return Failure(Verdict.CE, f"its code could not be read ({type(error).__name__})")
