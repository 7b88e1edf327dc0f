"""An assignment as a self-contained set of files: for students, or for an autograder."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from judge.course.assignment.model import Assignment, Test
from judge.course.assignment.read import FILE_NAME
from judge.submission.source import read_submission
from judge.support.errors import InputError

DATA_FOLDER = "test-data"

_PUBLIC_KEYS = ("format", "title", "imports", "time_limit", "memory_limit")
_PRACTICE_HEADING = "# The tests that students can run. `judge new --update` rewrites this file.\n"


def whole_copy(assignment: Assignment) -> dict[str, bytes]:
    """Give the contents of each file by its relative path."""
    files: dict[str, bytes] = {}
    document = _relocated(assignment.settings, assignment.files, files)
    document["test"] = [_relocated(test.settings, test.files, files) for test in assignment.tests]
    return {FILE_NAME: tomli_w.dumps(document).encode(), **files}


def practice_copy(assignment: Assignment) -> dict[str, bytes]:
    """Like `whole_copy`, with nothing of the solution or of the tests that are secret."""
    tests = [test for test in assignment.tests if not test.is_secret]
    if not tests:
        return {}
    _refuse_shared_workbooks(assignment)
    files: dict[str, bytes] = {}
    document = {key: assignment.settings[key] for key in _PUBLIC_KEYS if key in assignment.settings}
    names = [test.name for test in tests]
    tables = [_relocated(_spelled_out(test, names), test.files, files) for test in tests]
    text = tomli_w.dumps(document | {"practice": True, "test": tables})
    return {FILE_NAME: (_PRACTICE_HEADING + text).encode(), **files}


def _spelled_out(test: Test, names: list[str]) -> dict[str, Any]:
    """The default name and needs depend on the tests around it, some of which are left out."""
    needs = [name for name in test.needs if name in names]
    return {"name": test.name, **test.settings, "needs": needs}


def _relocated(
    settings: Mapping[str, Any], paths: Mapping[str, Path], files: dict[str, bytes]
) -> dict[str, Any]:
    """Add the named files to `files`, and give settings that name them there."""
    return {**settings, **{key: _add(path, files) for key, path in paths.items()}}


def _add(path: Path, files: dict[str, bytes]) -> str:
    place = f"{DATA_FOLDER}/{path.name}"
    if path.is_dir():
        submission = read_submission(path)
        place += f"-{submission.sha256[:8]}"
        files |= {f"{place}/{name}": code for name, code in submission.files.items()}
        return place
    content = path.read_bytes()
    if files.get(place, content) != content:  # Two folders hold files of this name.
        place = f"{DATA_FOLDER}/{hashlib.sha256(content).hexdigest()[:8]}/{path.name}"
    files[place] = content
    return place


def _refuse_shared_workbooks(assignment: Assignment) -> None:
    def sheets(hidden: bool) -> set[tuple[Path, object]]:
        tests = [test for test in assignment.tests if test.hidden == hidden]
        return {(path, t.settings.get("sheet")) for t in tests for path in t.files.values()}

    visible = sheets(hidden=False)
    for path, _ in sheets(hidden=True) - visible:
        if any(path == shown for shown, _ in visible):
            raise InputError(
                f"students would get {path.name} for a visible test, and with it a hidden test's "
                "sheet. Move that sheet to a workbook of its own"
            )
