"""The file in which a teacher says how late work is, where the download does not."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.assignment.deadline import DAY
from judge.course.grading.scoring import extension_of
from judge.course.handins import Handin
from judge.messages import Message
from judge.sheets.spreadsheet import csv_bytes, parse_number, read_records
from judge.support.errors import InputError
from judge.support.files import write_atomically

COLUMNS = ("student", "days_late", "submission")
MAX_DAYS = 365


def read_late_days(path: Path) -> dict[str, int]:
    """By `SentAttempt.late_name`, so that an answer does not hold for a later attempt."""
    days = {}
    for record in _records(path):
        if text := record["days_late"]:
            number = parse_number(text)
            if number is None or not 0 <= number <= MAX_DAYS:
                name = record["student"]
                raise InputError(Message("grading.bad_days", file=path, name=name, text=text[:40]))
            days[record["submission"]] = math.ceil(number)
    return days


def ask_for_late_days(path: Path, students: Mapping[str, str]) -> None:
    """Add an empty row for each submission that has none. `students` go by submission."""
    records = _records(path)
    listed = {record["submission"] for record in records}
    if new := [(name, "", each) for each, name in students.items() if each not in listed]:
        others = [key for key in (records[0] if records else ()) if key not in COLUMNS]
        header = [*COLUMNS, *others]
        kept = [[record[column] for column in header] for record in records]
        write_atomically(path, csv_bytes([header, *kept, *new]))


def with_late_days(assignment: Assignment, handin: Handin, days: Mapping[str, int]) -> Handin:
    """The teacher counts from the student's own due time, and `late_by` from the class's."""
    deadline, attempts = assignment.deadline, list(handin.attempts)
    for place, attempt in enumerate(attempts):
        if attempt.late_name and (count := days.get(attempt.late_name)) is not None:
            late_by = count * DAY
            if deadline.due and (own := deadline.due_for(extension_of(assignment, handin.members))):
                late_by = timedelta(seconds=(own + late_by).timestamp() - deadline.due.timestamp())
            attempts[place] = replace(attempt, late=count > 0, late_by=late_by, late_name="")
    return replace(handin, attempts=tuple(attempts))


def _records(path: Path) -> list[dict[str, str]]:
    return read_records(path, COLUMNS) if path.exists() else []
