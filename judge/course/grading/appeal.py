"""Grading one student of a class again, for an appeal. Nothing is written."""

from dataclasses import replace
from pathlib import Path

from judge.course.grades import Grade, number
from judge.course.grading.batch import Batch
from judge.course.grading.classroom import Classroom
from judge.course.grading.output_folder import OutputFolder
from judge.course.grading.same_code import graded_files
from judge.course.grading.scoring import with_override
from judge.course.grading.store import open_store
from judge.course.handins import Handin, Student
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.spelling import option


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
