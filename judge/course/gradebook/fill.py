"""The sheet that takes this assignment's grades back to Canvas or Moodle, and nothing else."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.course.gradebook import canvas, moodle
from judge.course.gradebook.moodle_status import Status
from judge.course.gradebook.sheet import Sheet, SheetRow
from judge.course.grades import Grade, number
from judge.course.student_lookup import Directory
from judge.course.students import Student
from judge.messages import Message
from judge.sheets.spreadsheet import Verbatim, csv_bytes, parse_number, read_csv
from judge.support.errors import InputError


@dataclass(frozen=True)
class SheetGrade:
    student: Student
    points: float | None
    """Out of the assignment's total. None leaves the student's grade as it is."""
    comment: str = ""
    """Plain text for the student. Only Moodle has a place for it."""
    why_blank: Message | None = None

    @classmethod
    def of(cls, student: Student, grade: Grade, comment: str) -> "SheetGrade":
        return cls(student, grade.points, comment, grade.why_no_points)


@dataclass(frozen=True)
class Filled:
    data: bytes
    """The CSV file to import."""
    graded: int
    """How many students' grades are in it."""
    left_out: list[tuple[Student, Message]]
    """Everybody whose grade was given and is not in the sheet, each with the reason."""
    absent: list[str]
    """The other names in the gradebook, for which no grade was given."""
    notes: list[Message]
    """For the teacher: grades that were scaled or replaced."""

    @property
    def remarks(self) -> list[Message]:
        """All that the teacher must know before importing it."""
        left_out = [Message("gradebook.left_out", name=s.name, why=why) for s, why in self.left_out]
        names = [Message("roster.quoted", name=name) for name in self.absent]
        absent = [Message("gradebook.absent", names=names)] if names else []
        return left_out + absent + self.notes


class Gradebook:
    def __init__(self, sheet: Sheet, max_points: float) -> None:
        self._sheet, self._max_points = sheet, max_points
        # Canvas lists a student once for each of their sections.
        self.rows = {row.student: row for row in sheet.rows}
        self._directory = Directory(self.rows)

    def joined(self, roster: Sequence[Student]) -> tuple[list[Student], list[Student]]:
        """Give the roster with the ids that this sheet adds, and then its other students."""
        matches = self._directory.pair(roster)
        joined = [
            _with_ids_of(match, student) if isinstance(match, Student) else student
            for student, match in zip(roster, matches, strict=True)
        ]
        paired = {match for match in matches if isinstance(match, Student)}
        keys = {student.key for student in roster}
        return joined, [each for each in self.rows if each not in paired and each.key not in keys]

    def statuses(self, students: Sequence[Student]) -> dict[Student, Status]:
        """Of those students who have the platform's id of a row."""
        said = {(s.platform, s.platform_id): row.status for s, row in self.rows.items()}
        return {s: status for s in students if (status := said.get((s.platform, s.platform_id)))}

    def fill(self, grades: Sequence[SheetGrade]) -> Filled:
        """Write a row for each grade, where there is no doubt whose row that is."""
        sheet = self._sheet
        matches = self._directory.pair([given.student for given in grades])
        by_student, left_out = {}, []
        for given, match in zip(grades, matches, strict=True):
            if isinstance(match, Student):
                by_student[match] = given
            if why := self._why_left_out(given, match):
                left_out.append((given.student, why))
        filled, absent, notes = [], [], [*sheet.notes, *self._scaling_note()]
        for student, row in self.rows.items():
            own = by_student.get(student)
            if own is None and not canvas.is_test_student(student):
                absent.append(student.name)
            elif own and own.points is not None and not row.fixed:
                grade = self._grade(own.points)
                notes += self._notes(row, grade)
                filled.append(self._cells(row, grade, own.comment))
        if sheet.platform == "moodle" and any(note.id == "gradebook.replaced" for note in notes):
            notes.append(Message("gradebook.regrade"))
        headings: list[list[str]] = [list(map(Verbatim, row)) for row in sheet.heading_rows]
        table = [[row[column] for column in sheet.needed_columns] for row in (*headings, *filled)]
        return Filled(csv_bytes(table, bom=sheet.takes_bom), len(filled), left_out, absent, notes)

    def _why_left_out(self, given: SheetGrade, match: Student | Message) -> Message | None:
        if given.points is None:
            return given.why_blank or Message("gradebook.no_grade")
        if isinstance(match, Message):
            return Message.joined(Message("gradebook.no_row"), match)
        if fixed := self.rows[match].fixed:
            return Message.joined(
                fixed, Message("gradebook.would_be", grade=self._grade(given.points))
            )
        return None

    def _cells(self, row: SheetRow, grade: str, comment: str) -> list[str]:
        """Students choose their names, so those are guarded, and an import reads none of them."""
        cells = [cell.strip() for cell in row.cells]
        cells[self._sheet.grade_column] = grade
        if (column := self._sheet.comment_column) is not None:
            kept = row.cells[column]
            cells[column] = Verbatim(
                kept if row.may_be_locked else moodle.with_comment(kept, comment)
            )
        if (column := self._sheet.modified_column) is not None:
            cells[column] = moodle.for_import(cells[column])
        return cells

    def _grade(self, points: float) -> str:
        if maximum := self._sheet.maximum:
            points = points / self._max_points * maximum
            # Rounding must not lift full points over the maximum.
            if points <= maximum < round(points, 2):
                return number(round(maximum, 5))
        return number(round(points, 2))  # Both platforms read a decimal point, in any language.

    def _scaling_note(self) -> list[Message]:
        maximum = self._sheet.maximum
        if not maximum or maximum == self._max_points:
            return []
        return [Message("gradebook.scaled", points=self._max_points, maximum=maximum)]

    def _notes(self, row: SheetRow, grade: str) -> list[Message]:
        name, sheet, remarks = row.student.name, self._sheet, []
        before = row.cells[sheet.grade_column].strip()
        if before and parse_number(before) != float(grade):
            remarks.append(Message("gradebook.replaced", name=name, before=before, grade=grade))
        if sheet.platform == "moodle" and not 0 <= float(grade) <= (sheet.maximum or float("inf")):
            remarks.append(Message("gradebook.out_of_range", name=name, grade=grade))
        return remarks


def open_gradebook(path: str | os.PathLike[str], *, title: str, max_points: float) -> Gradebook:
    """Read and check a gradebook, or raise InputError. Call this before any grading.

    `title` picks the Canvas column, with or without its `(12345)`; if there is none, one is added.
    Grades are out of `max_points`, and are scaled to the maximum that the sheet states.
    """
    if not max_points > 0:
        raise InputError(Message("gradebook.no_points"))
    rows = read_csv(Path(path), verbatim=True)
    try:
        sheet = canvas.read(rows, title, max_points) or moodle.read(rows)
    except InputError as error:
        raise InputError(Message("roster.in_file", file=path, problem=error.message)) from None
    if sheet is None:
        raise InputError(Message("gradebook.unknown_kind", file=path))
    if not sheet.rows:
        raise InputError(Message("gradebook.no_students", file=path))
    return Gradebook(sheet, max_points)


def _with_ids_of(row: Student, student: Student) -> Student:
    return replace(
        student,
        platform=row.platform,
        platform_id=row.platform_id,
        aliases=(*student.aliases, *row.aliases, row.name, row.key),
        group=student.group or row.group,
    )
