"""`judge check`: is the formula right?"""

import click

from judge.checking import report
from judge.checking.check import check
from judge.checking.criteria import CRITERIA
from judge.cli.output import print_json, say, show
from judge.cli.run_options import json_option, limit_options
from judge.runner.limits import Limits


@click.command("check")
@click.argument("submission")
@click.option(
    "--as",
    "criterion",
    metavar="NAME|PATH",
    help=f"{', '.join(CRITERIA)}, or a reference submission.  [default: any of those named]",
)
@click.option("--values", is_flag=True, help="Require the criterion's values, not just its order.")
@click.option("--classes", default=2, show_default=True, help="How many classes there are.")
@click.option("--groups", default=2, show_default=True, help="The most groups that a split has.")
@limit_options
@json_option
def command(
    submission: str,
    criterion: str | None,
    values: bool,
    classes: int,
    groups: int,
    limits: Limits,
    as_json: bool,
) -> int:
    """Say whether a submission's formula is right, and why not.

    It is right if it ranks the splits of a node as the criterion does, however it is spelled.
    """
    result = check(
        submission, criterion, values=values, classes=classes, groups=groups, limits=limits
    )
    if result.output:
        say(result.output)
    if as_json:
        print_json(report.as_json(result))
    else:
        show(report.check_text(result))
    return result.verdict.exit_status
