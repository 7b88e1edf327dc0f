"""The grades that a teacher sets by hand, in a file that the judge reads and never rewrites."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from judge.course.assignment.keys import blamed_on, unknown
from judge.course.gradebook.fill import Gradebook
from judge.course.grades import Override, number
from judge.course.handins import Student
from judge.data.spreadsheet import parse_number, read_records
from judge.support.errors import InputError

COLUMNS = ("student", "points", "reason")
MAX_SHARE_OF_TOTAL = 1.5
"""Leaves room for a bonus, and catches 75 typed for 7.5."""


class Roster:
    """Finds a student by what a teacher would type: a name or an id, in any letter case."""

    def __init__(self, students: Sequence[Student], gradebook: Gradebook | None = None) -> None:
        self._students, self._gradebook = students, gradebook
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            names = (
                student.name,
                student.key,
                student.platform_id,
                f"{student.name} ({student.key})",
            )
            for name in {_folded(name) for name in names if name}:
                self._by_name[name].append(student)

    def get(self, name: str) -> Student | None:
        """From the gradebook, this may be someone who handed in nothing."""
        fits = self._by_name.get(_folded(name), [])
        fits = [student for student in fits if student.key == name and student.name != name] or fits
        fits = [student for student in fits if student.name == name] or fits
        if len(fits) > 1:
            ids = ", ".join(student.key for student in fits)
            raise InputError(f"{len(fits)} students are called {name!r}; give an id instead: {ids}")
        if fits:
            return fits[0]
        return self._gradebook.identify(name, self._students) if self._gradebook else None

    def unknown(self, name: str) -> InputError:
        error = unknown("student", name, [student.name for student in self._students])
        hint = "" if self._gradebook else " (for a name in the gradebook, pass that too)"
        return InputError(f"{error}{hint}")


def read_overrides(path: Path, max_points: float) -> dict[str, Override]:
    """By the name as it was typed. A row that cannot be used is an error, never skipped."""
    overrides = {}
    for record in read_records(path, COLUMNS) if path.exists() else []:
        name, cell, reason = (" ".join(record[column].split()) for column in COLUMNS)
        with blamed_on(f"{path}, the row for {name or 'nobody'}"):
            points = parse_number(cell)
            if not name or name in overrides:
                raise InputError("each row needs a student, and each student may have one row")
            if points is None or not 0 <= points <= MAX_SHARE_OF_TOTAL * max_points:
                raise InputError(
                    f"points must be a number out of {number(max_points)}, not {cell!r}"
                )
            if not reason:
                raise InputError("it needs a reason, which the student will see")
            overrides[name] = Override(points, reason)
    return overrides


def assign_overrides(
    overrides: dict[str, Override],
    handins: Sequence[Student],
    gradebook: Gradebook | None,
    graded_before: Sequence[Student],
) -> dict[str, tuple[Student, Override]]:
    """By key. Someone with no hand-in must be in the gradebook or have been graded here before."""
    roster, earlier = Roster(handins, gradebook), Roster(graded_before)
    assigned = {}
    for name, override in overrides.items():
        student = roster.get(name) or earlier.get(name)
        if not student:
            raise roster.unknown(name)
        if student.key in assigned:
            raise InputError(f"{student.name} has two rows")
        assigned[student.key] = student, override
    return assigned


def _folded(name: str) -> str:
    """A spreadsheet drops the zeros that a student number starts with."""
    folded = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    return folded.lstrip("0") or folded if folded.isdecimal() else folded
