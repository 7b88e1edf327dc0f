"""From `assignment.toml` to an `Assignment`, or to an error that names what is wrong."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.course.assignment import keys
from judge.course.assignment.keys import as_list, blamed_on, check_keys, unknown
from judge.course.assignment.model import Assignment, RunSpec, Test
from judge.course.assignment.read_test import find_file, read_test
from judge.course.report.table import header
from judge.data.text import decode
from judge.runner.limits import Limits
from judge.support.errors import InputError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT = 1
FILE_NAME = "assignment.toml"
DEFAULT_IMPORTS = ["numpy"]
MAX_FILE_BYTES = 1 << 20
MAX_TESTS = 200


def read_assignment(given: str | os.PathLike[str]) -> Assignment:
    """Read an assignment's folder or TOML file, with all its datasets. Raises InputError."""
    path = Path(given, FILE_NAME) if Path(given).is_dir() else Path(given)
    document = read_document(path)
    with blamed_on(path):
        _check_format(document)
        check_keys(document, keys.TOP)
        named: list[str] = [key for key in ("solution", "starter") if key in document]
        files = {key: find_file(path.parent, key, document[key]) for key in named}
        if "starter" in files and not files["starter"].is_file():
            raise InputError("the starter must be one file")
        tests = _read_tests(document.get("test", []), path.parent, document.get("leaderboard"))
        return Assignment(
            path=path,
            title=document.get("title", "Split score"),
            tests=tests,
            limits=_read_limits(document),
            leaderboard=document.get("leaderboard"),
            practice=document.get("practice", False),
            settings=document,
            files=files,
        )


def read_document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"cannot read {path}: {error.strerror}. `judge new DIR` writes an assignment"
        ) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB")
    try:
        text = decode(str(path), data, None)[0]
        return tomllib.loads(text)
    except InputError:
        raise InputError(f"{path} is not an assignment's TOML file") from None
    except (ValueError, RecursionError) as error:
        hint = ""
        if set(text) & set("“”‘’"):
            hint = '. Quotes must be straight, as in "heart"'
        elif "\\" in text:
            hint = ". Write paths with / in place of \\"
        raise InputError(f"{path} is not valid TOML: {error}{hint}") from None


def _check_format(document: Mapping[str, Any]) -> None:
    """Comes first, since a later format may have keys that this one lacks."""
    version = document.get("format")
    if type(version) is int and version > FORMAT:
        raise InputError(f"it has format {version}, which needs a later split-judge than this")
    if version != FORMAT:
        check_keys(document, keys.TOP)
        raise InputError(f"it must start with the line: format = {FORMAT}")


def _read_limits(document: Mapping[str, Any]) -> Limits:
    imports = as_list(document.get("imports", DEFAULT_IMPORTS))
    for name in imports:
        if not name.isidentifier():
            raise InputError(f"imports takes packages as they are imported, and {name!r} is none")
    packages = tuple(sorted(set(imports) - sys.stdlib_module_names))
    memory_mib = document.get("memory_limit", Limits.memory_mib)
    return Limits(document.get("time_limit"), memory_mib, packages)


def _read_tests(
    tables: Sequence[Mapping[str, Any]], folder: Path, leaderboard: str | None
) -> tuple[Test, ...]:
    if not 0 < len(tables) <= MAX_TESTS:
        raise InputError(f"it must have from 1 to {MAX_TESTS} tests, each under a line [[test]]")
    names = [str(table.get("name", f"Test {n}")) for n, table in enumerate(tables, 1)]
    checks = [name for name, table in zip(names, tables, strict=True) if "criterion" in table]
    tests = []
    for name, table in zip(names, tables, strict=True):
        with blamed_on(f"test {name!r}"):
            tests.append(read_test(name, table, folder, checks[:1], name == leaderboard))

    runs = [test.name for test in tests if isinstance(test.spec, RunSpec)]
    if leaderboard is not None and leaderboard not in runs:
        raise unknown("dataset test for the leaderboard named", leaderboard, runs)
    columns = [column.casefold() for column in header(names, runs)]
    for name in names:
        if columns.count(name.casefold()) > 1:
            raise InputError(f"the name {name!r} is taken, by a test or a column of grades.csv")
    _check_needs(tests)
    return tuple(tests)


def _check_needs(tests: Sequence[Test]) -> None:
    by_name = {test.name: test for test in tests}
    for test in tests:
        with blamed_on(f"test {test.name!r}"):
            for name in test.needs:
                if name not in by_name:
                    raise unknown("test", name, by_name)
                if by_name[name].needs:
                    raise InputError(f"it cannot need {name!r}, which needs a test itself")
