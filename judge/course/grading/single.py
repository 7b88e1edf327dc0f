"""Grading one student on the spot: their own practice run, or an appeal. Nothing is written."""

from dataclasses import replace
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.grades import Grade, number
from judge.course.grading.classroom import Classroom
from judge.course.grading.folder import OutputFolder
from judge.course.grading.overrides import Roster
from judge.course.grading.readiness import require_packages
from judge.course.grading.scoring import grade_now
from judge.course.handins import Handin, read_work
from judge.course.handins.students import named_student
from judge.support.errors import InputError


def practise(assignment: Assignment, path: Path) -> Grade:
    """The work is the user's own, so it needs no confinement."""
    require_packages(assignment)
    return grade_now(assignment, named_student(path.resolve().name), read_work(path))


def replay(classroom: Classroom, name: str | None, out: OutputFolder | None) -> Grade:
    """With the output folder, add the student's override and say if the recorded grade differs."""
    if not name and len(classroom.handins) > 1:
        raise InputError("give --out DIR for the grades, or --student NAME to see one student's")
    handin = _handin_of(classroom, name) if name else classroom.handins[0]
    grade = grade_now(classroom.assignment, handin, handin.read())
    if out is None:
        return grade
    last = out.last_results()
    if overridden := classroom.overrides(out, last).get(handin.key):
        grade = replace(grade, override=overridden[1])
    for recorded in last.grades if last else ():
        if recorded.key == handin.key and recorded.points != grade.points:
            flag = (
                f"{out.grades} has {number(recorded.points) or 'no'} points. To record these, "
                "grade the class again; if nothing has changed, with --fresh."
            )
            grade = replace(grade, flags=(*grade.flags, flag))
    return grade


def _handin_of(classroom: Classroom, name: str) -> Handin:
    roster = Roster(classroom.handins, classroom.gradebook)
    student = roster.get(name)
    if student is None:
        raise roster.unknown(name)
    if not isinstance(student, Handin):
        raise InputError(f"{student.name} handed in nothing")
    return student
