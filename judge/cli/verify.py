"""`judge verify`: rerun a table of reference scores."""

from pathlib import Path

import click

from judge.cli import options
from judge.cli.output import print_json, progress_bar, show
from judge.messages import Message
from judge.regression.verification import verify
from judge.support.errors import InputError

accept_failures_option = click.option(
    "--accept-failures", is_flag=True, help="Record a failing verdict as the expected result."
)


@click.command("verify")
@click.argument("table", type=click.Path(path_type=Path), required=False)
@click.option("--update", is_flag=True, help="Write the scores that moved into the table.")
@accept_failures_option
@options.json_option
def command(table: Path | None, update: bool, accept_failures: bool, as_json: bool) -> int:
    """Rerun a table of reference scores, and show what moved.

    TABLE is CSV with the columns submission, dataset, options and score. By default it is
    reference_scores.csv in this folder or, if there is none, the judge's own.
    """
    if accept_failures and not update:
        raise InputError(Message("cli.needs_update"))
    with progress_bar() as bar:
        verification = verify(table, bar)
    if update:
        verification.update(accept_failures)
    if as_json:
        print_json(verification.as_json())
    else:
        show(str(verification))
    return 1 if verification.unsettled else 0
