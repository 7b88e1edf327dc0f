"""Grading one student on the spot: their own practice run, or an appeal. Nothing is written."""

from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.grades import Grade, number
from judge.course.grading.batch import Batch
from judge.course.grading.classroom import Classroom
from judge.course.grading.marking import judge_work
from judge.course.grading.output_folder import OutputFolder
from judge.course.grading.readiness import require_packages
from judge.course.grading.same_code import graded_files
from judge.course.grading.scoring import make_grade, with_override
from judge.course.grading.store import open_store
from judge.course.handins import Handin, Student
from judge.messages import Message
from judge.submission.work import read_work
from judge.support.errors import InputError
from judge.support.spelling import option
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


def replay(
    classroom: Classroom, name: str | None, out: OutputFolder | None
) -> tuple[Grade, dict[str, str]]:
    """Give the grade and the code that counts. With `out`, say if the recorded grade differs."""
    assignment, (student, handin) = classroom.assignment, _handin_of(classroom, name)
    last = out.last_results() if out else None
    override = classroom.overrides(out, last).get(student)
    with open_store() as store:
        batch = Batch(assignment, store)
        grade = classroom.grade_of(student, handin, batch.judge([handin])[0])
        grade = with_override(grade, override)
        code = graded_files(batch.graded_submissions(handin, grade))

    for recorded in last.grades if last else ():
        if out and recorded.key == student.key and recorded.points != grade.points:
            grade = replace(grade, flags=(*grade.flags, _differs(out.grades, recorded.points)))
    return grade, code


def _differs(path: Path, recorded: float | None) -> Message:
    if recorded is None:
        return Message("grading.recorded_blank", path=path)
    fresh = option("fresh")
    return Message("grading.recorded_differs", path=path, points=number(recorded), option=fresh)


def _handin_of(classroom: Classroom, name: str | None) -> tuple[Student, Handin]:
    handins = classroom.download.handins
    if not name and len(handins) != 1:
        options = {"out": option("out", "DIR"), "student": option("student", "NAME")}
        raise InputError(Message("grading.out_or_student", **options))
    student = classroom.find(name) if name else handins[0].members[0]
    for handin in handins:
        if student in handin.members:
            return student, handin
    raise InputError(Message("grading.submitted_nothing", name=student.name))
