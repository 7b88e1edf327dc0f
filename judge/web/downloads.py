"""What a teacher takes away: the grades, a filled gradebook, and all submissions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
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
from judge.web.bulk import in_batches
from judge.web.marks import refresh_stale
from judge.web.models import Attempt, Course, Mark, ServedAssignment, Upload
from judge.web.people import disputed
from judge.web.teams import Team, load_teams


def grades_csv(served: ServedAssignment) -> bytes:
    """As `judge grade` writes it, but a total that is not final is left blank."""
    assignment = snapshot_of(served).assignment
    marks = [mark for mark in _students_marks(served) if mark.person.is_counted]
    in_doubt = disputed()
    results = Results(
        title=assignment.title,
        tests=tuple(map(heading, assignment.tests)),
        grades=tuple(_grade(assignment, mark, in_doubt) for mark in marks),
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
    return book.fill([_for_sheet(assignment, mark, in_doubt) for mark in marks])


def _for_sheet(assignment: Assignment, mark: Mark, in_doubt: set[int]) -> SheetGrade:
    if mark.person.is_withdrawn:
        why = Message("changes.is_withdrawn")
    elif not mark.is_final:
        why = Message("changes.not_final")
    elif not mark.grade:
        why = Message("moves.no_submission")
    else:
        grade = _grade(assignment, mark, in_doubt)
        with speaking(assignment.language):
            return SheetGrade.of(mark.student, grade, comment_text(grade))
    return SheetGrade(mark.student, None, why_blank=why)


def write_handins(served: ServedAssignment, file: IO[bytes]) -> None:
    """A zip that `judge grade` gives the same grades and the same pseudonyms for."""
    teams = load_teams(served, None, with_attempts=False)
    secret, in_doubt = Course.objects.get().pseudonym_secret, disputed()
    members, pseudonyms, overrides = defaultdict(list), {}, []
    for team in teams:
        for mark in (each for each in team.marks if each.person.is_counted):
            is_disputed = mark.person_id in in_doubt
            # The extension may be that of a partner who has withdrawn.
            student = replace(mark.student, due=team.extension, is_disputed=is_disputed)
            members[team.key].append(student)
            pseudonyms[student.key] = contest.pseudonym(team.key, secret)
            overrides += [(student, mark.override)] if mark.override else []
    attempts = _attempts_that_may_count(served, teams)
    sent = _with_files([each for key in members for each in attempts[key]])
    handins = ((members[key], islice(sent, len(attempts[key]))) for key in members)
    students = [student for each in members.values() for student in each]
    write_download(file, students, handins, overrides_csv(overrides), pseudonyms)


def _attempts_that_may_count(
    served: ServedAssignment, teams: list[Team]
) -> dict[str, list[Attempt]]:
    """By team, from the oldest. Their results are not read, which would take long."""
    rows = served.attempt_set.filter(is_cancelled=False).order_by("pk")
    team_of_person = {mark.person_id: team.key for team in teams for mark in team.marks}
    kept = defaultdict(list)
    for attempt in rows.defer("result", "known", "keys"):
        kept[team_of_person.get(attempt.author_id)].append(attempt)
    for team in teams:
        team.attempts = kept[team.key]
    return {team.key: [a for a in team.attempts if a not in team.replaced] for team in teams}


def _with_files(attempts: list[Attempt]) -> Iterator[tuple[datetime, dict[str, bytes]]]:
    for batch in in_batches(attempts, lambda attempt: attempt.size_bytes):
        files: dict[int, dict[str, bytes]] = defaultdict(dict)
        uploads = Upload.objects.filter(attempt__in=batch).order_by("attempt", "pk")
        for attempt, name, content in uploads.values_list("attempt", "name", "content"):
            files[attempt][name] = bytes(content)
        yield from ((each.received_at, files[each.pk]) for each in batch)


def _students_marks(served: ServedAssignment) -> list[Mark]:
    """Other stale rows only wait for tests, and say so already."""
    marks = Mark.objects.filter(served=served)
    refresh_stale(served, among=set(marks.exclude(cause=None).values_list("team", flat=True)))
    rows = marks.filter(person__role="student").select_related("person").defer("grade_before")
    return list(rows.order_by("person"))


def _grade(assignment: Assignment, mark: Mark, in_doubt: set[int]) -> Grade:
    """With the student's row as it is now."""
    student = mark.student
    return replace(
        mark.grade or make_grade(assignment, student, []),
        student=student.name,
        id=student.shown_id,
        group=student.group,
        cells=student.cells,
        is_disputed=mark.person_id in in_doubt,
    )
