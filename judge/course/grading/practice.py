"""A student's own run of the visible tests. Nothing is written."""

from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.grades import Grade, number
from judge.course.grading.marking import judge_work
from judge.course.grading.readiness import require_packages
from judge.course.grading.scoring import make_grade
from judge.course.handins import Student
from judge.messages import Message
from judge.submission.work import read_work
from judge.support.terminal import printable


def practise(assignment: Assignment, path: Path) -> Grade:
    """The work is the user's own, so it needs no confinement."""
    require_packages(assignment)
    student = Student(key="practice", name=printable(path.resolve().name))
    work = read_work(path, assignment.handed_out)
    grade = make_grade(assignment, student, [judge_work(assignment, work)])
    deadline = assignment.deadline
    if deadline.due is None:
        return grade
    notes = [Message("grading.due", time=deadline.show(deadline.due))]
    if percent := deadline.penalty_percent(deadline.days_late(datetime.now(timezone.utc))):
        notes.append(Message("grading.late_now", percent=number(percent)))
    return replace(grade, notes=(*grade.notes, *notes))
