"""`judge SUBMISSION`: the original's job."""

import click

from judge.cli.options import (
    dataset_option,
    function_option,
    json_option,
    limit_options,
    plan_options,
    read_options,
    submission_argument,
)
from judge.cli.output import print_json, progress_bar, say, show
from judge.data.options import ReadOptions
from judge.evaluation import report
from judge.evaluation.api import run_evaluation
from judge.evaluation.progress import Listener
from judge.harness.plan import Plan
from judge.runner.limits import Limits
from judge.submission.source import Function


@click.command("run")
@submission_argument
@function_option
@dataset_option
@plan_options
@limit_options
@json_option
@click.option("--details", is_flag=True, help="Add training precision and the confusion matrix.")
@read_options
def command(
    submission: str,
    function: Function,
    dataset: str,
    plan: Plan,
    limits: Limits,
    reading: ReadOptions,
    as_json: bool,
    details: bool,
) -> int:
    """Print the precision of the trees that a submission grows.

    SUBMISSION is a Python or C++ file, a notebook, one student's folder or zip, or the name of a
    built-in criterion such as gini.
    """
    with progress_bar() as bar:
        result = run_evaluation(
            submission,
            dataset,
            plan,
            limits,
            reading,
            listener=Listener(bar, say),
            function=function,
        )

    say(result.remarks(details))
    if as_json:
        print_json(report.as_json(result))
    elif result.precision is not None:
        show(f"{result.precision:.2f}")
    return result.verdict.exit_status
