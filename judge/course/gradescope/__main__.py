"""`python -m judge.course.gradescope set-up|grade ROOT`, as the autograder's scripts run it.

What this prints, only the teacher sees. If it fails, the results that `run_autograder` put in
place beforehand stand, and say that nothing was graded.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

from judge.course.assignment import read_assignment
from judge.course.gradescope.results import Settings, graded
from judge.course.grading.readiness import require_confinement, require_full_marks, require_packages
from judge.course.grading.scoring import grade_now
from judge.course.handins import Student, read_work
from judge.course.report.feedback import full_text
from judge.runner.confinement.status import available_confinement
from judge.runner.cpp.toolchain import find_toolchain
from judge.support.bundled import PACKAGE
from judge.support.errors import InputError, JudgeError
from judge.support.files import write_atomically


def set_up(root: Path) -> None:
    """Fail the image's build, not the students' runs, if the assignment does not work here."""
    assignment = read_assignment(root / "source" / "assignment")
    require_packages(assignment)
    require_full_marks(assignment)
    with suppress(JudgeError):
        find_toolchain(root / "cache")  # So that the image holds the precompiled header.
    print(f"The assignment is ready. Confinement during this build: {available_confinement()}")


def grade(root: Path) -> None:
    settings = Settings(**json.loads((root / "source" / "settings.json").read_bytes()))
    assignment = read_assignment(root / "source" / "assignment")
    require_packages(assignment)
    if not settings.allow_unconfined:
        private = ("source", "results", "submission_metadata.json")
        require_confinement(assignment, [PACKAGE, *(root / name for name in private)])

    work = read_work(root / "submission", handed_out=assignment.handed_out)
    result = grade_now(assignment, Student(key="student", name="this student"), work)
    results = graded(assignment, result, settings)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))
    print(full_text(assignment.title, result))


if __name__ == "__main__":
    try:
        {"set-up": set_up, "grade": grade}[sys.argv[1]](Path(sys.argv[2]))
    except (InputError, JudgeError) as error:
        sys.exit(f"Error: {error}")
