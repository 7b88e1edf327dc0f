"""A copy of the teacher's Canvas gradebook or Moodle worksheet, with the grades filled in."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.course.gradebook import canvas, moodle
from judge.course.gradebook.matching import match
from judge.course.gradebook.sheet import Line, Sheet
from judge.course.handins import Platform, Student
from judge.course.handins.students import named_student
from judge.data.spreadsheet import csv_bytes, parse_number, read_csv
from judge.support.errors import InputError
from judge.support.terminal import printable


@dataclass(frozen=True)
class Mark:
    student: Student
    """A Handin will do. For someone who handed in nothing, make a Student of a name or a login."""
    points: float | None
    """Out of the assignment's total. None leaves the student's row as it was."""
    comment: str = ""
    """Plain text for the student. Only Moodle has a place for it."""


@dataclass(frozen=True)
class Filled:
    data: bytes
    """The CSV file to import."""
    graded: int
    """How many students' grades were filled in."""
    unmatched: list[tuple[Student, str]]
    """Those whose grade has no row, each with the reason."""
    absent: list[str]
    """The names on the roster that nothing was handed in for. Their cells are as they were."""
    notes: list[str]
    """Sentences for the teacher: grades that were scaled, replaced or left alone."""


@dataclass(frozen=True)
class Gradebook:
    _sheet: Sheet
    _max_points: float

    @property
    def platform(self) -> Platform:
        return self._sheet.platform

    def late_keys(self, students: Sequence[Student]) -> set[str]:
        """Give the keys of those whom the sheet calls late. Moodle says so nowhere else."""
        lines = match(students, self._sheet).lines
        return {students[index].key for index, line in lines.items() if line.late}

    def identify(self, name: str, students: Sequence[Student]) -> Student | None:
        """Who a name, login or id on the sheet stands for: one of `students`, or someone absent."""
        by_name = match([Student(key=name, name=name)], self._sheet).lines.get(0)
        line = next((each for each in self._sheet.lines if each.platform_id == name), by_name)
        if line is None:
            return None
        for index, claimed in match(students, self._sheet).lines.items():
            if claimed == line:
                return students[index]
        key = named_student(line.platform_id).key
        return Student(
            key=f"{self.platform}-{key}",
            name=printable(line.name),
            platform=self.platform,
            platform_id=line.platform_id,
        )

    def fill(self, marks: Sequence[Mark]) -> Filled:
        """Write each mark on its student's row, where there is no doubt which row that is."""
        sheet = self._sheet
        matches = match([mark.student for mark in marks], sheet)
        rows = [list(row) for row in sheet.rows]
        notes = [*sheet.notes, *self._scaling_note()]
        graded = 0
        for index, line in matches.lines.items():
            if (points := marks[index].points) is None:
                continue
            grade = self._grade(points)
            if line.frozen:
                notes.append(f"{line.name} {line.frozen}, so the grade of {grade} was left out.")
                continue
            notes += self._remarks(line, grade)
            graded += 1
            for row in (rows[number] for number in line.rows):
                row[sheet.grade_column] = grade
                if (column := sheet.comment_column) is not None:
                    row[column] = moodle.with_comment(row[column], marks[index].comment)
        unmatched = [(marks[index].student, why) for index, why in matches.reasons.items()]
        absent = [line.name for line in matches.unclaimed]
        return Filled(csv_bytes(rows, bom=sheet.takes_bom), graded, unmatched, absent, notes)

    def _grade(self, points: float) -> str:
        if maximum := self._sheet.maximum:
            points = points / self._max_points * maximum
            # Rounding must not lift full marks over the maximum.
            if points <= maximum < round(points, 2):
                return _decimal(maximum, places=5)
        return _decimal(points)

    def _scaling_note(self) -> list[str]:
        maximum = self._sheet.maximum
        if not maximum or maximum == self._max_points:
            return []
        return [f"Grades were scaled from {self._max_points:g} points to the sheet's {maximum:g}."]

    def _remarks(self, line: Line, grade: str) -> list[str]:
        sheet, remarks = self._sheet, []
        before = sheet.rows[line.rows[0]][sheet.grade_column].strip()
        if before and parse_number(before) != float(grade):
            remarks.append(f"{line.name} had {before}, which is now {grade}.")
        if sheet.platform == "moodle" and not 0 <= float(grade) <= (sheet.maximum or float("inf")):
            remarks.append(f"Moodle will skip the {grade} of {line.name}, which is out of range.")
        return remarks


def open_gradebook(path: str | os.PathLike[str], *, title: str, max_points: float) -> Gradebook:
    """Read and check a gradebook, or raise InputError. Call this before any grading.

    `title` picks the Canvas column, with or without its `(12345)`; if there is none, one is added.
    Marks are out of `max_points`, and are scaled to the maximum that the sheet states.
    """
    if not max_points > 0:
        raise InputError("an assignment with no points cannot fill a gradebook")
    rows = read_csv(Path(path))
    try:
        sheet = canvas.read(rows, title, max_points) or moodle.read(rows)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if sheet is None:
        raise InputError(
            f"{path} is neither a Canvas gradebook (Grades > Export), whose header starts with"
            " Student and ID, nor a Moodle assignment's grading worksheet (Download grading"
            " worksheet), which has Identifier and Grade columns"
        )
    if not sheet.lines:
        raise InputError(f"{path} lists no students")
    return Gradebook(sheet, max_points)


def _decimal(number: float, places: int = 2) -> str:
    """Both platforms read a decimal point, in any language."""
    return f"{round(number, places) + 0:.{places}f}".rstrip("0").rstrip(".")
