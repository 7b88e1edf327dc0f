"""An assignment as a self-contained set of files: for students, or for an autograder."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from judge.checking.reference import Measured, measure
from judge.course.assignment.assignment_file import FILE_NAME
from judge.course.assignment.model import Assignment, CheckSpec, RunSpec, Test, ValueSpec, digest
from judge.course.assignment.schema import blamed_on_test
from judge.messages import Message
from judge.runner.runners import open_runner
from judge.submission.source import Submission
from judge.submission.work import read_work
from judge.support.errors import InputError
from judge.support.records import as_plain

DATA_FOLDER = "test-data"

_STARTER_COPY = f"{DATA_FOLDER}/starter.txt"
"""Students edit the starter itself, so practice needs this to tell when they have not."""
_PUBLIC_KEYS = (
    *("format", "title", "imports", "time_limit", "memory_limit"),
    *("due", "timezone", "late", "label_values"),
)
_PRACTICE_HEADING = "# The tests that students can run. `judge new --update` rewrites this file.\n"


def whole_copy(assignment: Assignment) -> dict[str, bytes]:
    """Give the contents of each file by its relative path."""
    files: dict[str, bytes] = {}
    document = _relocated(assignment.settings, assignment.files, files)
    document["test"] = [_relocated(test.settings, test.files, files) for test in assignment.tests]
    return {FILE_NAME: tomli_w.dumps(document).encode(), **files}


def practice_copy(assignment: Assignment) -> dict[str, bytes]:
    """Like `whole_copy`, with values in place of the teacher's code, which this runs.

    Of a hidden test it has only the name and the points.
    """
    if all(test.hidden for test in assignment.tests):
        return {}
    _refuse_shared_workbooks(assignment)
    files: dict[str, bytes] = {}
    document = {key: assignment.settings[key] for key in _PUBLIC_KEYS if key in assignment.settings}
    tables = [_for_practice(assignment, test, files) for test in assignment.tests]
    if "starter" in assignment.files and any(map(_could_pass_a_starter, assignment.tests)):
        document["starter"] = _STARTER_COPY
        files[_STARTER_COPY] = assignment.files["starter"].read_bytes()
    text = tomli_w.dumps(document | {"practice": True, "test": tables})
    return {FILE_NAME: (_PRACTICE_HEADING + text).encode(), **files}


def visible_data(assignment: Assignment) -> dict[str, bytes]:
    """The datasets of `practice_copy`, at the same paths. This runs no code."""
    _refuse_shared_workbooks(assignment)
    files: dict[str, bytes] = {}
    for test in assignment.tests:
        _relocated(test.settings, test.public_files, files)
    return files


def _could_pass_a_starter(test: Test) -> bool:
    return isinstance(test.spec, RunSpec) and not test.needs and not test.hidden


def _for_practice(assignment: Assignment, test: Test, files: dict[str, bytes]) -> dict[str, Any]:
    if test.hidden:
        return {"name": test.name, "points": test.settings["points"], "hidden": True}
    table = {"name": test.name, **_relocated(test.settings, test.public_files, files)}
    place = f"{DATA_FOLDER}/values-{digest(test.name)[:8]}.json"
    with blamed_on_test(assignment.path, test.name):
        if isinstance(spec := test.spec, ValueSpec):
            table["cases"], files[place] = place, _as_json(spec.at_home)
        elif isinstance(spec, CheckSpec) and isinstance(spec.criterion, Submission):
            table["criterion"], files[place] = place, _as_json(_measured_for_home(spec))
    return table | {"needs": test.needs}


def _measured_for_home(spec: CheckSpec) -> Measured:
    with open_runner(spec.criterion) as reference:
        return measure(reference, spec.probes(at_home=True))


def _as_json(record: object) -> bytes:
    """To ten digits, since the last ones differ between machines."""
    exact = json.dumps(as_plain(record))
    rounded = json.loads(exact, parse_float=lambda number: float(f"{float(number):.10g}"))
    return json.dumps(rounded, separators=(",", ":")).encode()


def _relocated(
    settings: Mapping[str, Any], paths: Mapping[str, Path], files: dict[str, bytes]
) -> dict[str, Any]:
    """Add the named files to `files`, and give settings that name them there."""
    return {**settings, **{key: _add(path, files) for key, path in paths.items()}}


def _add(path: Path, files: dict[str, bytes]) -> str:
    place = f"{DATA_FOLDER}/{path.name}"
    if path.is_dir():
        code = {"/".join(file.path): file.data for file in read_work(path).files}
        place += f"-{digest(sorted(code.items()))[:8]}"
        files |= {f"{place}/{name}": content for name, content in code.items()}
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
            raise InputError(Message("assignment.shared_workbook", file=path.name))
