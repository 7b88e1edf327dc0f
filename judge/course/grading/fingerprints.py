"""Digests of everything that an outcome depends on, to tell what must be run again."""

import hashlib
import os
import shutil
import sys
from importlib.machinery import PathFinder

from judge.course.assignment import Assignment, CheckSpec, RunSpec
from judge.runner.process import package_folders
from judge.submission.source import Submission
from judge.support.bundled import PACKAGE, SUBMISSIONS

_CODE_SUFFIXES = (".py", ".cpp", ".h")


class Fingerprints:
    def __init__(self, assignment: Assignment, guards: str) -> None:
        packages = [_stamp(package_file(name)) for name in assignment.limits.imports or ()]
        judge = _digest(_judge_code(), sys.version, packages, guards)
        self._compiler = _stamp(shutil.which("g++"))
        specs = {test.name: _spec(test.spec) for test in assignment.tests}
        self._tests = {name: (judge, assignment.limits, spec) for name, spec in specs.items()}

        own_criteria = [spec for spec in specs.values() if spec[0] == "check"]
        tables = [sorted(test.settings.items()) for test in assignment.tests]
        self.parts = {
            "assignment": _digest(tables, assignment.limits, own_criteria),
            **{f"data of {name}": spec[1] for name, spec in specs.items() if spec[0] == "run"},
            "judge": judge,
        }
        """By what a teacher would call them."""

    def keys(self, submission: Submission) -> dict[str, str]:
        """Under which each test's outcome is stored. Tracebacks quote names, so those count."""
        code = submission.name, submission.entry, submission.sha256
        compiler = self._compiler if submission.is_cpp else None
        return {name: _digest(test, code, compiler) for name, test in self._tests.items()}


def package_file(name: str) -> str | None:
    """Where a submission would import a package from, if anywhere."""
    spec = PathFinder.find_spec(name, package_folders())
    if spec is None:
        return None
    return spec.origin or next(iter(spec.submodule_search_locations or ()), None)


def _spec(spec: CheckSpec | RunSpec) -> tuple[str, str, object]:
    if isinstance(spec, CheckSpec):
        criterion = spec.criterion if isinstance(spec.criterion, str) else spec.criterion.sha256
        return "check", criterion, (spec.values, spec.classes, spec.groups)
    # The table as it was read, so that saving it again changes nothing.
    data = spec.dataset
    arrays = [hashlib.sha256(array.tobytes()).digest() for array in (data.cells, data.labels)]
    return (
        "run",
        _digest(data.name, data.attributes, data.classes, data.test_rows, arrays),
        spec.plan,
    )


def _judge_code() -> str:
    digest = hashlib.sha256()
    for path in sorted({*PACKAGE.rglob("*"), *SUBMISSIONS.rglob("*")}):
        if path.suffix in _CODE_SUFFIXES:
            digest.update(path.read_bytes() + b"\0")
    return digest.hexdigest()


def _stamp(path: str | None) -> tuple[int, int] | None:
    """Changes when a package or a program is upgraded."""
    status = os.stat(path) if path else None  # noqa: PTH116
    return status and (status.st_size, status.st_mtime_ns)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
