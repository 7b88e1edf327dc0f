"""From `assignment.toml` to an `Assignment`, or to an error that names what is wrong."""

import json
import keyword
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from judge.checking.cases import Cases, read_cases_file
from judge.checking.check_options import SplitShape
from judge.checking.criteria import CRITERIA
from judge.checking.mistakes import MISTAKES
from judge.checking.reference import Measured, read_reference
from judge.course.assignment.call_forms import (
    check_views,
    labelled_call,
    scoring_function,
    short_form,
)
from judge.course.assignment.deadline import read_deadline
from judge.course.assignment.document import read_document
from judge.course.assignment.model import (
    Assignment,
    CheckSpec,
    RunSpec,
    Spec,
    Test,
    ValueSpec,
    solution_in,
)
from judge.course.assignment.schema import (
    ANY_TEST,
    CHECK,
    RUN,
    TOP,
    VALUE_TEST,
    DataKeys,
    TopKeys,
    blamed_on,
    read_keys,
)
from judge.course.grades import RESERVED_NAMES, number
from judge.data.load import load_dataset
from judge.data.read_options import ReadOptions
from judge.harness.folds import settled
from judge.harness.plan import Plan
from judge.messages import Message
from judge.runner.limits import Limits
from judge.submission.call import Call, Label, read_call
from judge.submission.source import Function
from judge.support.declarations import Option, Record, record_of
from judge.support.errors import InputError
from judge.support.kinds import File
from judge.support.records import from_plain
from judge.support.text import suggestion

FORMAT = 1
FILE_NAME = "assignment.toml"
MAX_TESTS = 200


class _Setting(NamedTuple):
    """What a test takes from the top of the file."""

    top: TopKeys
    folder: Path
    files: Mapping[str, Path]
    limits: Limits


def read_assignment(given: str | os.PathLike[str]) -> Assignment:
    """Read an assignment's folder or TOML file, with all its datasets. Raises InputError."""
    path = Path(given, FILE_NAME) if Path(given).is_dir() else Path(given)
    document = read_document(path)
    with blamed_on(path):
        version = document.get("format")
        if type(version) is int and version > FORMAT:  # First: it may have keys that we lack.
            raise InputError(Message("assignment.later_format", format=version))
        values = read_keys(document, TOP)
        top = record_of(TopKeys, values)
        if version != FORMAT:
            raise InputError(Message("assignment.no_format", format=FORMAT))
        files = _find_files(path.parent, document, TOP)
        if "starter" in files and not files["starter"].is_file():
            raise InputError(Message("assignment.starter_is_folder"))
        limits = record_of(Limits, values | {"imports": _packages(top.imports)})
        parts = {
            "path": path,
            "tests": _read_tests(_Setting(top, path.parent, files, limits)),
            "limits": limits,
            "deadline": read_deadline(top),
            "settings": document,
            "files": files,
        }
        assignment = record_of(Assignment, values | parts)
        _check_names(assignment)
        _check_answerable(assignment)
        return assignment


def _packages(imports: Sequence[str]) -> tuple[str, ...]:
    for name in imports:
        if not name.isidentifier():
            raise InputError(Message("assignment.not_a_package", name=name))
    return tuple(sorted(set(imports) - sys.stdlib_module_names))


def _read_tests(setting: _Setting) -> tuple[Test, ...]:
    top = setting.top
    if not 0 < len(top.tests) <= MAX_TESTS:
        raise InputError(Message("assignment.test_count", most=MAX_TESTS))
    tests = []
    for place, table in enumerate(top.tests, 1):
        name = str(table.get("name", f"Test {place}"))  # Results are stored under it.
        with blamed_on(Message("assignment.test", name=name)):
            tests.append(_read_test(name, table, setting))
    return tuple(_with_default_needs(test, tests) for test in tests)


def _read_test(name: str, table: Mapping[str, Any], setting: _Setting) -> Test:
    top = setting.top
    options = _options_for(table, top)
    values = read_keys(table, options)
    if "points" not in values:
        raise InputError(Message("assignment.no_points"))
    files = _find_files(setting.folder, table, options)
    values |= {each.name: str(files[each.key]) for each in options if each.key in files}
    shown = values.get("show_precision", name in top.leaderboard)
    if label_values := values.get("label_values", top.label_values):
        values.setdefault("classes", len(label_values))
    function = _function(values, label_values)
    spec = None if options is ANY_TEST else _spec(values, files, function, setting)
    if isinstance(function, Call) and spec:
        _check_call(function, spec, setting.limits)
    parts = {
        "name": name,
        "function": spec.call if isinstance(spec, ValueSpec) else function,
        "spec": spec,
        "show_precision": shown or not values.get("hidden"),
        "settings": table,
        "files": files,
    }
    test = record_of(Test, values | parts)
    _check_credits(test)
    return test


def _options_for(table: Mapping[str, Any], top: TopKeys) -> Sequence[Option]:
    if ("criterion" in table) != ("dataset" in table):
        return CHECK if "criterion" in table else RUN
    if "criterion" not in table and ("call" in table or "function" in table):
        return VALUE_TEST
    if top.practice and "criterion" not in table:
        return ANY_TEST
    read_keys(table, CHECK + RUN + VALUE_TEST)  # A misspelt key is the likelier cause.
    raise InputError(Message("assignment.criterion_or_dataset"))


def _function(values: Mapping[str, Any], label_values: Sequence[Label]) -> Function:
    name, text = values.get("function"), values.get("call")
    if name and text:
        raise InputError(Message("call.with_function"))
    if name and (not name.isidentifier() or keyword.iskeyword(name)):
        raise InputError(Message("assignment.not_a_function", name=name))
    known = CRITERIA.get(values.get("criterion", ""))
    takes_labels = bool(known and known.is_impurity)
    name = name or (known.name if known and takes_labels else "calc_score")
    is_scorer = "criterion" in values or "dataset" in values
    if not (text or label_values) and (is_scorer or "function" not in values):
        return Function(None if name == "calc_score" else name, takes_labels)
    has_cases = "cases" in values
    call = labelled_call(text or short_form(name, takes_labels), label_values, has_cases)
    if "criterion" in values and not known:  # The call says which form of their own is meant.
        takes_labels = not call.sees_a_split
    return scoring_function(call, takes_labels) if is_scorer else call


def _spec(
    values: Mapping[str, Any], files: Mapping[str, Path], function: Function, setting: _Setting
) -> Spec:
    top = setting.top
    if path := files.get("criterion"):
        if top.practice and path.suffix == ".json":
            return record_of(CheckSpec, {**values, "criterion": _read_values(path, Measured)})
        labels = function.label_values if isinstance(function, Call) else ()
        own = read_reference(path, function.takes_labels, labels)
        # Feedback quotes its name, which must not show where the teacher keeps their files.
        return record_of(CheckSpec, {**values, "criterion": replace(own, name=path.name)})
    if "criterion" in values:
        return record_of(CheckSpec, values)
    if "dataset" not in values:
        assert isinstance(function, Call)
        return _value_spec(function, record_of(SplitShape, values), files.get("cases"), setting)
    keys = record_of(DataKeys, values)
    dataset = load_dataset(keys.dataset, record_of(ReadOptions, values))
    plan = settled(dataset, record_of(Plan, values))  # Also to hear now if the rows are too few.
    return RunSpec(dataset, plan, keys.repeats)


def _value_spec(call: Call, shape: SplitShape, cases: Path | None, setting: _Setting) -> ValueSpec:
    if setting.top.practice and cases and cases.suffix == ".json":
        known = _read_values(cases, Cases)
        call = read_call(call.text, {name for case in known.cases for name in case.inputs})
        return ValueSpec(call, shape, known, None, setting.limits)
    if not (solution := solution_in(setting.files, call)):
        raise InputError(Message("call.needs_solution"))
    return ValueSpec(
        call, shape, solution, read_cases_file(cases) if cases else None, setting.limits
    )


def _read_values(path: Path, kind: type[Record]) -> Record:
    """What the students' copy has in place of the teacher's code."""
    try:
        return from_plain(json.loads(path.read_bytes()), kind)
    except (OSError, ValueError, msgspec.ValidationError):
        raise InputError(Message("call.damaged", path=path)) from None


def _check_call(call: Call, spec: Spec, limits: Limits) -> None:
    has_views = not (isinstance(spec, ValueSpec) and spec.has_own_inputs)
    has_arrays = has_views and bool({"X", "y"} & set(call.inputs))
    if (call.uses_numpy or has_arrays) and "numpy" not in (limits.imports or ()):
        raise InputError(Message("call.needs_numpy"))
    if has_views:
        check_views(call, spec.most)


def _check_credits(test: Test) -> None:
    for mistake, earned in test.partial.items():
        if mistake not in MISTAKES:
            unknown = Message("assignment.unknown_mistake", name=mistake)
            raise InputError(Message.joined(unknown, suggestion(mistake, MISTAKES)))
        if earned > test.points:
            credit, points = number(earned), number(test.points)
            raise InputError(
                Message("assignment.credit_too_high", mistake=mistake, credit=credit, points=points)
            )


def _with_default_needs(test: Test, tests: Sequence[Test]) -> Test:
    """A run needs the first check of its own function, unless it says otherwise."""
    if "needs" in test.settings or not isinstance(test.spec, RunSpec):
        return test
    own = (each for each in tests if each.function.names()[0] == test.function.names()[0])
    checks = [each.name for each in own if isinstance(each.spec, CheckSpec | ValueSpec)]
    return replace(test, needs=tuple(checks[:1]))


def _find_files(
    folder: Path, table: Mapping[str, Any], options: Sequence[Option]
) -> dict[str, Path]:
    """Paths start from the assignment's folder, wherever the command is run."""
    files = {}
    built_in = {each.key: each.kind.words for each in options if isinstance(each.kind, File)}
    for key, names in built_in.items():
        if key not in table or (given := table[key]) in names:
            continue
        path = folder / os.path.expanduser(given)  # noqa: PTH111 (Path's raises on "~$book.xlsx")
        if os.path.exists(path):  # noqa: PTH110 (Path's raises on a name that is too long)
            files[key] = path.resolve()
        elif names and not Path(given).suffix:
            unknown = Message("assignment.unknown_name", key=key, name=given)
            raise InputError(Message.joined(unknown, suggestion(given, names)))
        else:
            raise InputError(Message("assignment.missing_file", key=key, name=given, path=path))
    return files


def _check_names(assignment: Assignment) -> None:
    tests = {test.name: test for test in assignment.tests}
    runs = [name for name, test in tests.items() if isinstance(test.spec, RunSpec)]
    for name in assignment.leaderboard:
        if name not in runs:
            unknown = Message("assignment.unknown_run", name=name)
            raise InputError(Message.joined(unknown, suggestion(name, runs)))
    columns = [test.name for test in assignment.tests] + [f"{name} precision" for name in runs]
    taken = [*RESERVED_NAMES, *map(str.casefold, columns)]
    for name, test in tests.items():
        if taken.count(name.casefold()) > 1:
            raise InputError(Message("assignment.name_taken", name=name))
        with blamed_on(Message("assignment.test", name=name)):
            for needed in test.needs:
                if needed not in tests:
                    unknown = Message("assignment.unknown_test", name=needed)
                    raise InputError(Message.joined(unknown, suggestion(needed, tests)))
                if tests[needed].needs:
                    raise InputError(Message("assignment.needs_twice", name=needed))


def _check_answerable(assignment: Assignment) -> None:
    """One function cannot be two criteria, or take both one list and a split."""
    demands: dict[str, tuple[Test, str | None]] = {}
    for test in assignment.tests:
        exact, least = test.exact_precision, test.min_precision
        if exact is not None and least is not None and exact < least:
            raise InputError(Message("assignment.precision_conflict", name=test.name))
        if test.spec is None or isinstance(test.function, Call):  # A call may pass options.
            continue
        known = test.settings.get("criterion") if "criterion" not in test.files else None
        other, criterion = demands.setdefault(name := test.function.names()[0], (test, known))
        if other.function != test.function or (known and criterion not in (None, known)):
            both = {"first": other.name, "second": test.name}
            raise InputError(Message("assignment.function_conflict", function=name, **both))
        if known:
            demands[name] = test, known
