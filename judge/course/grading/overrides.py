"""The grades that a teacher sets by hand, in a file that the judge reads and never rewrites."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from judge.course.grades import Grade, Override, Results, number
from judge.course.students import Student
from judge.messages import Message
from judge.sheets.spreadsheet import csv_bytes, parse_number, read_records
from judge.support.errors import InputError

COLUMNS = ("student", "points", "reason")
MAX_SHARE_OF_TOTAL = 1.5
"""Leaves room for a bonus, and catches 75 typed for 7.5."""

_SIGNS = {"+": 1, "plus": 1, "-": -1, "−": -1, "minus": -1}
_TYPED = re.compile(r"(?P<sign>[-+−]|plus|minus)? ?(?P<points>[\d.,]+)( ?(/|of) ?(?P<of>[\d.,]+))?")


def parse_override(text: str, reason: str, max_points: float) -> Override:
    """Read `7.5`, `7.5 of 10`, `+2` or `-1.5`. Raises InputError unless it can give a grade."""
    override = _parsed(text, reason, max_points)
    _require_fit(override, max_points)
    return override


def read_overrides(
    source: Path | bytes,
    max_points: float,
    find: Callable[[str], Student],
    last: Results | None,
    grades: Mapping[Student, Grade],
) -> dict[Student, Override]:
    """A row that cannot be used is an error, never skipped.

    `last` has the grades as they stood, and `grades` what the tests give now, once that is known.
    Bytes come from a server, where they were checked as they were typed. If the total has changed
    since, that student has no grade, as on the server, and the others are graded.
    """
    before = {grade.key: grade.override for grade in last.grades} if last else {}
    overrides = {}
    for record in read_records(source, COLUMNS):
        name, text, reason = (record[column] for column in COLUMNS)
        try:
            student = find(name)
            if student in overrides:
                raise InputError(Message("overrides.two_rows", name=student.name))
            override = _parsed(text, reason, max_points)
            if isinstance(source, Path):
                if not override.relative and parse_number(text) is not None:
                    earlier = before.get(student.key)
                    _require_no_lost_sign(override, earlier, grades.get(student))
                    if last:
                        override = _as_it_was_meant(override, earlier, last.max_points)
                _require_fit(override, max_points)
            overrides[student] = override
        except InputError as error:
            file = source if isinstance(source, Path) else "overrides.csv"
            raise InputError(
                Message("overrides.in_row", file=file, name=name, problem=error.message)
            ) from None
    return overrides


def _parsed(text: str, reason: str, max_points: float) -> Override:
    typed = _TYPED.fullmatch(" ".join(normalize("NFKC", text).lower().split()))
    points = parse_number(typed["points"]) if typed else None
    out_of = parse_number(typed["of"]) if typed and typed["of"] else max_points
    if not typed or points is None or out_of is None:
        raise InputError(Message("overrides.bad_points", text=text[:40], total=number(max_points)))
    if not (reason := " ".join(reason.split())):
        raise InputError(Message("overrides.no_reason"))
    if typed["sign"]:
        return Override(_SIGNS[typed["sign"]] * points, reason, relative=True)
    return Override(points, reason, out_of=out_of)


def _require_fit(override: Override, max_points: float) -> None:
    total, points = number(max_points), number(override.points)
    if not override.fits(max_points):
        raise InputError(
            Message("overrides.other_total", text=override.text, points=points, total=total)
        )
    if abs(override.points) > MAX_SHARE_OF_TOTAL * max_points:
        raise InputError(Message("overrides.bad_points", text=points, total=total))


def overrides_csv(overrides: Iterable[tuple[Student, Override]] = ()) -> bytes:
    rows = [(student.key, override.text, override.reason) for student, override in overrides]
    return csv_bytes([COLUMNS, *rows])


def _as_it_was_meant(override: Override, before: Override | None, last_total: float) -> Override:
    """A bare number is out of the total that the teacher last saw, unless it was retyped since."""
    is_retyped = before and before.points != override.points
    if is_retyped or (not before and override.points > last_total):
        return override
    return replace(override, out_of=last_total)


def _require_no_lost_sign(override: Override, before: Override | None, grade: Grade | None) -> None:
    """A spreadsheet saves `+2` as `2`. That must not turn a bonus into a lower grade."""
    if before and before.points == override.points:
        may_be_added = before.relative
    elif grade and grade.earned and 0 < override.points <= grade.earned:
        may_be_added = grade.earned + override.points <= MAX_SHARE_OF_TOTAL * grade.max_points
    else:
        may_be_added = False
    if may_be_added:
        points = number(override.points)
        raise InputError(Message("overrides.lost_sign", points=points, text=override.text))
