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
from judge.diagnosis.report import fault_text
from judge.evaluation import report
from judge.evaluation.api import run_evaluation
from judge.evaluation.progress import Listener
from judge.harness.plan import Plan
from judge.runner.limits import Limits
from judge.submission.source import Function, read_submission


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

    SUBMISSION is a Python or C++ file, a notebook, or one student's folder with helper modules.
    """
    code = read_submission(submission, function)
    with progress_bar() as bar:
        result = run_evaluation(code, dataset, plan, limits, reading, listener=Listener(bar, say))

    if result.output:
        say(result.output)
    say(report.summary_line(result))
    for note in result.notes:
        say(f"Note: {note}")
    if result.fault:
        say(fault_text(result.fault))
    elif details or len(result.folds) == 1:
        say(report.details_text(result))

    if as_json:
        print_json(report.as_json(result))
    elif result.precision is not None:
        show(f"{result.precision:.2f}")
    return result.verdict.exit_status
