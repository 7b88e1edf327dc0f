"""One `[[test]]` table made into a `Test`."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.checking.criteria import CRITERIA
from judge.course.assignment import keys
from judge.course.assignment.keys import as_list, check_keys, unknown
from judge.course.assignment.model import CheckSpec, RunSpec, Test
from judge.data.catalog import BUNDLED
from judge.data.load import load_dataset
from judge.data.options import ReadOptions
from judge.diagnosis.mistakes import MISTAKES
from judge.harness.folds import make_folds
from judge.harness.plan import Plan
from judge.harness.rand import Rand
from judge.submission.source import read_submission
from judge.support.errors import InputError

_BUILT_IN: dict[str, Collection[str]] = {
    "criterion": CRITERIA,
    "dataset": BUNDLED,
    "test_file": BUNDLED,
}


def read_test(
    name: str, table: Mapping[str, Any], folder: Path, first_check: Sequence[str], ranks: bool
) -> Test:
    """A run needs `first_check` unless it says otherwise. `ranks`: it is the leaderboard's."""
    is_check = "criterion" in table
    if is_check == ("dataset" in table):
        check_keys(table, keys.CHECK | keys.RUN)
        raise InputError("a test has either a criterion to check or a dataset to run on")
    check_keys(table, keys.CHECK if is_check else keys.RUN)
    if "points" not in table:
        raise InputError("it needs a line such as: points = 5")
    files = {
        key: find_file(folder, key, table[key])
        for key, built_in in _BUILT_IN.items()
        if key in table and table[key] not in built_in
    }
    hidden = table.get("hidden", False)
    return Test(
        name=name,
        spec=_check_spec(table, files) if is_check else _run_spec(table, files),
        points=table["points"],
        hidden=hidden,
        partial=_partial(table),
        needs=tuple(as_list(table.get("needs", [] if is_check else list(first_check)))),
        min_precision=table.get("min_precision"),
        exact_precision=table.get("exact_precision"),
        shows_precision=not hidden or table.get("show_precision", ranks),
        settings=table,
        files=files,
    )


def find_file(folder: Path, key: str, given: str) -> Path:
    """Paths start from the assignment's folder, wherever the command is run."""
    path = folder / os.path.expanduser(given)  # noqa: PTH111  Path's own raises on "~$book.xlsx".
    if os.path.exists(path):  # noqa: PTH110  Path's own raises on a name that is too long.
        return path.resolve()
    if key in _BUILT_IN and not Path(given).suffix:
        raise unknown(key, given, _BUILT_IN[key])
    raise InputError(f"the {key} {given!r} is missing: there is no file {path}")


def _check_spec(table: Mapping[str, Any], files: Mapping[str, Path]) -> CheckSpec:
    criterion = read_submission(files["criterion"]) if files else table["criterion"]
    classes, groups = table.get("classes", 2), table.get("groups", 2)
    return CheckSpec(criterion, table.get("values", False), classes, groups)


def _run_spec(table: Mapping[str, Any], files: Mapping[str, Path]) -> RunSpec:
    plan = Plan(**{key: table[key] for key in keys.PLAN if key in table})
    sources = {**table, **{key: str(path) for key, path in files.items()}}
    reading = {key: table[key] for key in keys.READING if key in table}
    options = ReadOptions(**reading, test=sources.get("test_file"))
    dataset = load_dataset(sources["dataset"], options)
    make_folds(dataset, plan, Rand(plan.seed))  # To hear now if the rows are too few.
    return RunSpec(dataset, plan)


def _partial(table: Mapping[str, Any]) -> dict[str, float]:
    credits: dict[str, float] = table.get("partial", {})
    for mistake, points in credits.items():
        if mistake not in MISTAKES:
            raise unknown("mistake", mistake, MISTAKES)
        if points > table["points"]:
            raise InputError(
                f"{mistake} would earn {points} of the test's {table['points']} points"
            )
    return credits
