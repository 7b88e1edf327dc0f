"""`judge SUBMISSION`: the original's job."""

from typing import Any

import click

from judge.cli import options
from judge.cli.output import print_json, progress_bar, say, show
from judge.evaluation.api import run_evaluation
from judge.evaluation.progress import Listener


@click.command("run")
@options.submission_argument
@options.function_option
@options.dataset_option
@options.plan_options
@options.limit_options
@options.json_option
@click.option("--details", is_flag=True, help="Add training precision and the confusion matrix.")
@options.read_options
def command(as_json: bool, details: bool, **settings: Any) -> int:
    """Print the precision of the trees that a submission grows.

    SUBMISSION is a Python or C++ file, a notebook, one student's folder or zip, or the name of a
    built-in criterion such as gini.
    """
    with progress_bar() as bar:
        result = run_evaluation(listener=Listener(bar, say), **settings)
    say(result.remarks(details))
    if as_json:
        print_json(result.to_dict())
    elif result.precision is not None:
        show(f"{result.precision:.2f}")
    return result.verdict.exit_status
