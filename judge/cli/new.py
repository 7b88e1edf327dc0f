"""`judge new`: an assignment that is ready to hand out."""

import shlex
from pathlib import Path

import click

from judge.checking.criteria import CRITERIA
from judge.cli.output import say, show
from judge.support.errors import InputError


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--criterion",
    type=click.Choice(list(CRITERIA), case_sensitive=False),
    help="What students must write.  [default: info_gain]",
)
@click.option(
    "--update", is_flag=True, help="Check an edited assignment, and bring student/ up to date."
)
def command(folder: Path, criterion: str | None, update: bool) -> int:
    """Write an assignment: its tests, a reference solution, and a part to hand out."""
    if update and criterion:
        raise InputError("--update takes the criterion from the assignment file; change it there")
    if update:
        _update(folder)
    else:
        _create(folder, criterion or "info_gain")
    return 0


def _create(folder: Path, criterion: str) -> None:
    from judge.course.new import create
    from judge.course.student_part import FOLDER

    assignment = create(folder, CRITERIA[criterion])
    show(f"The tests and their points: {assignment.path}")
    show(f"Hand out this folder alone: {folder / FOLDER}")
    show(
        f"Then grade the class with:  judge grade {shlex.quote(str(folder))} SUBMISSIONS --out DIR"
    )


def _update(folder: Path) -> None:
    from judge.course.assignment import RunSpec, read_assignment
    from judge.course.grading.readiness import require_full_marks, require_packages
    from judge.course.report.feedback import headline
    from judge.course.student_part import write_student_part

    assignment = read_assignment(folder)
    if assignment.practice:
        raise InputError(f"{assignment.path} is the students' copy; give the folder above it")
    require_packages(assignment)
    for test in assignment.tests:
        for note in test.spec.dataset.notes if isinstance(test.spec, RunSpec) else ():
            say(f"Note on {test.name}: {note}")
    scores = require_full_marks(assignment)
    if "solution" in assignment.files:
        show("\n  ".join(["The reference solution earns full marks.", *map(headline, scores)]))
    show(f"Hand out this folder alone: {write_student_part(assignment)}")
