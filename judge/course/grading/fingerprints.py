"""Digests of the judge and its machine, to tell when stored outcomes no longer hold."""

import hashlib
import os
import sys
from functools import cache
from importlib.machinery import PathFinder

from judge.course.assignment import Assignment, RunSpec
from judge.course.assignment.model import digest
from judge.runner.cpp.toolchain import find_compiler
from judge.runner.installed import package_folders
from judge.support.bundled import PACKAGE, SUBMISSIONS

_CODE_SUFFIXES = (".py", ".cpp", ".h")
NO_PART_IN_OUTCOMES = (
    *("cli/", "web/", "language/", "regression/", "testing.py"),
    *("course/authoring/", "course/gradebook/", "course/gradescope/", "course/report/"),
    *("course/class_summary.py", "verdicts/fault_text.py"),
    *("support/html.py", "comparison/as_tables.py", "comparison/as_html.py"),
    *("trees/svg.py", "trees/words.py"),
)
"""Code that only words, shows or passes on results. A change to any other code runs tests again."""


def fingerprints(assignment: Assignment, confinement: str) -> dict[str, str]:
    """By what a teacher would call them. Only the judge's differs between machines."""
    packages = [_stamp(package_file(name)) for name in assignment.limits.imports or ()]
    runs = {test.name: test.spec for test in assignment.tests if isinstance(test.spec, RunSpec)}
    return {
        "assignment": assignment.digest,
        **{f"data of {name}": spec.data_digest for name, spec in runs.items()},
        "judge": digest(code_digest(), sys.version, packages, confinement),
    }


@cache
def code_digest() -> str:
    """Of the judge's own code. The wording of a message is not code."""
    code = hashlib.sha256()
    left_out = (*NO_PART_IN_OUTCOMES, "submissions/")  # A wheel has them inside the package.
    for folder in (PACKAGE, SUBMISSIONS):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.suffix in _CODE_SUFFIXES and not name.startswith(left_out):
                code.update(path.read_bytes() + b"\0")
    return code.hexdigest()


def compiler_digest() -> str:
    compiler = find_compiler()
    return digest(compiler, _stamp(compiler[0]) if compiler else None)


def package_file(name: str) -> str | None:
    """Where a submission would import a package from, if anywhere."""
    spec = PathFinder.find_spec(name, package_folders())
    if spec is None:
        return None
    return spec.origin or next(iter(spec.submodule_search_locations or ()), None)


def _stamp(path: str | None) -> tuple[int, int] | None:
    """Changes when a package or a program is upgraded."""
    status = os.stat(path) if path else None  # noqa: PTH116
    return status and (status.st_size, status.st_mtime_ns)
