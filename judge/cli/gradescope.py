"""`judge gradescope`: an assignment as an autograder to upload."""

from pathlib import Path

import click

from judge.cli.output import say, show
from judge.language.translation import _

VISIBILITIES = ("after_published", "after_due_date", "visible", "hidden")


@click.command("gradescope")
@click.argument("assignment_path", metavar="ASSIGNMENT")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="autograder.zip",
    show_default=True,
    help="The zip to write.",
)
@click.option(
    "--hidden-visibility",
    type=click.Choice(VISIBILITIES),
    default=VISIBILITIES[0],
    show_default=True,
    help="When students see the verdicts and points of hidden tests.",
)
@click.option(
    "--minutes",
    type=click.IntRange(1, 1440),
    default=10,
    show_default=True,
    help="The autograder timeout that you set in Gradescope.",
)
@click.option(
    "--allow-unconfined", is_flag=True, help="Grade even if a submission could forge its results."
)
def command(
    assignment_path: str, out: Path, hidden_visibility: str, minutes: int, allow_unconfined: bool
) -> int:
    """Build a Gradescope autograder, which carries the judge and the assignment with it."""
    from judge.course.assignment import read_assignment
    from judge.course.authoring.student_part import refuse_to_hand_out, staleness_warnings
    from judge.course.grades import number
    from judge.course.gradescope.autograder_results import Settings
    from judge.course.gradescope.autograder_zip import autograder_zip
    from judge.course.grading.readiness import require_full_marks, require_packages
    from judge.support.files import write_atomically

    assignment = read_assignment(assignment_path)
    refuse_to_hand_out(assignment, out)
    require_packages(assignment)
    require_full_marks(assignment)
    for warning in staleness_warnings(assignment):
        say(_("Warning: {warning}").format(warning=warning))
    settings = Settings(hidden_visibility, allow_unconfined, minutes)
    write_atomically(out, autograder_zip(assignment, settings))
    upload = _("Upload {file} to Gradescope, as an autograder of {total} points.")
    show(upload.format(file=out, total=number(assignment.max_points)))
    deadline = assignment.deadline
    if due := deadline.due:
        show(_("Set the due date in Gradescope to {time}.").format(time=deadline.show(due)))
        if (closes := deadline.closes_at()) and closes > due:
            show(_("Set the late due date to {time}.").format(time=deadline.show(closes)))
    if assignment.leaderboard:
        show(_("For the ranking, enable the leaderboard in Gradescope's settings."))
    return 0
