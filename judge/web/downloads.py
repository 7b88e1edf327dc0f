"""What a teacher takes away: the grades, a filled gradebook, and all submissions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import IO

from judge.course import contest
from judge.course.assignment import Assignment
from judge.course.gradebook.fill import Filled, SheetGrade, open_gradebook
from judge.course.grades import Grade, Results
from judge.course.grading.overrides import overrides_csv
from judge.course.grading.scoring import heading, make_grade
from judge.course.handins import write_download
from judge.course.report.feedback import comment_text
from judge.course.report.grades_csv import table
from judge.language.translation import speaking
from judge.messages import Message
from judge.sheets.spreadsheet import csv_bytes
from judge.web.assignments import snapshot_of
from judge.web.marks import refresh_stale
from judge.web.models import Course, Mark, ServedAssignment, Upload
from judge.web.people import disputed
from judge.web.teams import Team, load_teams


def grades_csv(served: ServedAssignment) -> bytes:
    """As `judge grade` writes it, but a total that is not final is left blank."""
    assignment = snapshot_of(served).assignment
    marks = [mark for mark in _students_marks(served) if mark.person.is_counted]
    results = Results(
        title=assignment.title,
        tests=tuple(map(heading, assignment.tests)),
        grades=tuple(_grade(assignment, mark) for mark in marks),
        confinement=Course.objects.get().judge["confinement"],
    )
    header, *rows = table(results)
    points, reason = header.index("points"), header.index("reason")
    for mark, row in zip(marks, rows, strict=True):
        if not mark.is_final:
            row[points], row[reason] = "", str(Message("changes.not_final"))
    return csv_bytes([header, *rows])


def fill_gradebook(served: ServedAssignment, sheet: Path) -> Filled:
    """Each student is in the sheet, or is listed with the reason."""
    assignment = snapshot_of(served).assignment
    book = open_gradebook(sheet, title=assignment.title, max_points=assignment.max_points)
    marks, in_doubt = _students_marks(served), disputed()
    return book.fill([_for_sheet(assignment, mark, mark.person_id in in_doubt) for mark in marks])


def _for_sheet(assignment: Assignment, mark: Mark, is_disputed: bool) -> SheetGrade:
    if mark.person.is_withdrawn:
        why = Message("changes.is_withdrawn")
    elif is_disputed:
        why = Message("changes.is_disputed")
    elif not mark.is_final:
        why = Message("changes.not_final")
    elif not mark.grade:
        why = Message("moves.no_submission")
    else:
        grade = _grade(assignment, mark)
        with speaking(assignment.language):
            return SheetGrade.of(mark.student, grade, comment_text(grade))
    return SheetGrade(mark.student, None, why_blank=why)


def write_handins(served: ServedAssignment, file: IO[bytes]) -> None:
    """A zip that `judge grade` gives the same grades and the same pseudonyms for."""
    teams = load_teams(served, None, with_attempts=False)
    refunded = set(served.attempt_set.filter(is_refunded=True).values_list("author", flat=True))
    keys = [team.key for team in teams if any(m.person_id in refunded for m in team.marks)]
    replaced = [attempt.pk for team in load_teams(served, keys) for attempt in team.replaced]
    secret = Course.objects.get().pseudonym_secret
    members, pseudonyms, overrides = defaultdict(list), {}, []
    for team in teams:
        for mark in (each for each in team.marks if each.person.is_counted):
            # The extension may be that of a partner who has withdrawn.
            members[team.key].append(student := replace(mark.student, due=team.extension))
            pseudonyms[student.key] = contest.pseudonym(team.key, secret)
            overrides += [(student, mark.override)] if mark.override else []
    handins = ((members[t.key], _attempts(t, replaced)) for t in teams if t.key in members)
    students = [student for each in members.values() for student in each]
    write_download(file, students, handins, overrides_csv(overrides), pseudonyms)


def _attempts(team: Team, replaced: list[int]) -> Iterator[tuple[datetime, dict[str, bytes]]]:
    """Holds one attempt's files at a time."""
    if not any(mark.attempts for mark in team.marks):
        return
    authors = [mark.person_id for mark in team.marks]
    uploads = Upload.objects.filter(attempt__served=team.served, attempt__author__in=authors)
    counted = uploads.exclude(attempt__in=replaced).exclude(attempt__is_cancelled=True)
    rows = counted.order_by("attempt", "pk").values_list(
        "attempt", "attempt__received_at", "name", "content"
    )
    for (_, at), files in groupby(rows.iterator(chunk_size=1), lambda row: row[:2]):
        yield at, {row[2]: bytes(row[3]) for row in files}


def _students_marks(served: ServedAssignment) -> list[Mark]:
    """Other stale rows only wait for tests, and say so already."""
    marks = Mark.objects.filter(served=served)
    refresh_stale(served, among=set(marks.exclude(cause=None).values_list("team", flat=True)))
    rows = marks.filter(person__role="student").select_related("person").defer("grade_before")
    return list(rows.order_by("person"))


def _grade(assignment: Assignment, mark: Mark) -> Grade:
    """With the student's row as it is now."""
    student = mark.student
    if not mark.grade:
        return make_grade(assignment, student, [])
    name, id = student.name, student.shown_id
    return replace(mark.grade, student=name, id=id, group=student.group, cells=student.cells)
