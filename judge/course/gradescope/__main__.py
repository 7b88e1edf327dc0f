"""`python -m judge.course.gradescope set-up|grade ROOT`, as the autograder's scripts run it.

What this prints, only the teacher sees. If it fails, an earlier attempt's grade stands, or else
there are no results.
"""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.course.assignment import Assignment, read_assignment
from judge.course.gradescope.autograder_results import (
    UNKNOWN,
    AutograderResults,
    Settings,
    earlier_attempts,
)
from judge.course.gradescope.container import Container
from judge.course.gradescope.metadata import read_metadata
from judge.course.grading.readiness import require_confinement, require_full_marks, require_packages
from judge.course.grading.scoring import attempt_limit, counting_attempt
from judge.course.report.feedback import full_text
from judge.language.translation import _, ngettext, speaking
from judge.runner.confinement.status import available_confinement
from judge.runner.cpp.toolchain import find_toolchain
from judge.submission.work import read_work
from judge.support.bundled import PACKAGE
from judge.support.errors import InputError, JudgeError
from judge.support.files import write_atomically
from judge.verdicts import Verdict


def set_up(root: Path, assignment: Assignment, settings: Settings) -> None:
    """Fail the image's build, not the students' runs, if the assignment does not work here."""
    require_packages(assignment)
    require_full_marks(assignment, Container(assignment, settings.minutes).judge)
    with suppress(JudgeError):
        find_toolchain(root / "cache")  # So that the image holds the precompiled header.
    print(_("The assignment is ready."))
    print(_("Confinement during this build: {kind}").format(kind=available_confinement()))


def grade(root: Path, assignment: Assignment, settings: Settings) -> None:
    def write(results: dict[str, Any]) -> None:
        write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))

    container = Container(assignment, settings.minutes)
    metadata = read_metadata(root / "submission_metadata.json")
    assignment = metadata.dated(assignment)
    report = AutograderResults(assignment, settings, metadata.members)
    earlier, now = earlier_attempts(assignment, metadata.earlier), metadata.created_at
    if failure := report.failure(earlier):
        write(failure)  # This stands unless the grading gets to its end.
    if attempt_limit(assignment, earlier).left == 0:
        used = ngettext(
            "You have used your {count} attempt, so this submission was not graded.",
            "You have used your {count} attempts, so this submission was not graded.",
            len(earlier),
        )
        write(report.results(earlier, used.format(count=len(earlier))))
        return

    require_packages(assignment)
    if not settings.allow_unconfined:
        private = ("source", "results", "submission_metadata.json")
        require_confinement(assignment, [PACKAGE, *(root / name for name in private)])
    work = read_work(root / "submission", assignment.handed_out)
    attempt = replace(container.judge(work, hidden=False), time=now)
    remark = ""
    if counting_attempt(assignment, [*earlier, attempt], report.extension) < len(earlier):
        remark = report.passed_over(attempt)
    else:  # Only the attempt that counts gets the hidden tests.
        attempt = replace(container.judge(work), time=now)
        if assignment.counts == "best" and {each.problem for each in earlier} == {UNKNOWN}:
            remark = _("If an earlier attempt did better, activate it under Submission History.")
    alone = report.grade([attempt])
    if alone.verdict != Verdict.IE:
        write(report.results([*earlier, attempt], remark))

    print(full_text(assignment.title, alone))
    due, theirs = assignment.deadline.due, metadata.assignment.due
    if due and theirs and due.replace(second=59) != theirs:
        differs = _("Gradescope's due date is {theirs}, but lateness is counted from {ours}.")
        print(differs.format(theirs=theirs, ours=due))


if __name__ == "__main__":
    try:
        root = Path(sys.argv[2])
        settings = Settings(**json.loads((root / "source" / "settings.json").read_bytes()))
        assignment = read_assignment(root / "source" / "assignment")
        with speaking(assignment.language):
            {"set-up": set_up, "grade": grade}[sys.argv[1]](root, assignment, settings)
    except (InputError, JudgeError) as error:
        sys.exit(_("Error: {error}").format(error=error))
