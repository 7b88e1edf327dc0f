"""The only place where students' code is parsed: a limited worker, which runs none of it."""

import json
from collections.abc import Callable
from typing import Any

from judge.runner.confinement import confine_submission
from judge.runner.worker.parsing.cpp import cut_cpp
from judge.runner.worker.parsing.cutting import cut
from judge.runner.worker.parsing.notebook import readable
from judge.runner.worker.parsing.sameness import code_keys
from judge.splits import Splits
from judge.verdicts import Failure, Verdict

_TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task for task in (cut, cut_cpp, readable, code_keys)
}


class ParsingProgram:
    """Does one task while it loads, and reports the answer as JSON."""

    def __init__(self, job: dict[str, Any], send: object) -> None:
        self._job = job

    def confine(self) -> str:
        return confine_submission(self._job)

    def load(self) -> bytes:
        answer = _TASKS[self._job["task"]](*self._job["arguments"])
        return b"\n" + json.dumps(answer, ensure_ascii=False).encode(errors="replace")

    def score(self, splits: Splits) -> None:
        raise TypeError("a parser scores nothing")

    def describe(self, error: BaseException) -> Failure:
        return Failure(Verdict.CE, f"its code could not be read ({type(error).__name__})")
