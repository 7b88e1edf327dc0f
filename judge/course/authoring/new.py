"""Setting an assignment."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.checking.criteria import Criterion
from judge.course.assignment import FILE_NAME, Assignment, read_assignment
from judge.course.authoring import texts
from judge.course.authoring.student_part import FOLDER, write_student_part
from judge.support.errors import InputError
from judge.support.files import write_atomically


def create(folder: Path, criteria: Sequence[Criterion]) -> Assignment:
    """With no criteria it is a contest. Never writes over anything."""
    if (folder / FILE_NAME).exists():
        raise InputError(
            f"{folder} already holds an assignment. To check it and bring its {FOLDER}/ up to "
            f"date, run: judge new {shlex.quote(str(folder))} --update"
        )
    for name in ("solution.py", FOLDER):
        if (folder / name).exists():
            raise InputError(f"{folder / name} is in the way; choose a new folder")
    write_atomically(folder / "solution.py", texts.solution_text(criteria))
    write_atomically(folder / FOLDER / "starter.py", "")  # The assignment names it.
    write_atomically(folder / FILE_NAME, texts.assignment_text(criteria))
    assignment = read_assignment(folder)
    write_student_part(assignment)
    return assignment
