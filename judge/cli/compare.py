"""`judge compare`: several submissions on the same folds, and which gaps are more than noise."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from judge.cli.dataset_options import read_options
from judge.cli.file_options import (
    DATASET_DEFAULT_HELP,
    default_dataset,
    output_option,
    write_output,
)
from judge.cli.output import print_json, progress_bar, say, show
from judge.cli.run_options import json_option, limit_options, plan_options
from judge.comparison.compare import Method, Unreadable, compare, load_baselines
from judge.comparison.report import comparison_json, comparison_text
from judge.data.dataset import Dataset
from judge.data.load import load_dataset
from judge.data.options import ReadOptions
from judge.evaluation.progress import Listener
from judge.harness.plan import Plan
from judge.runner.limits import Limits
from judge.submission.source import read_submission
from judge.support.cores import core_count
from judge.support.errors import InputError

MAX_REPEATS = 1000
MAX_JOBS = 256


@click.command("compare")
@click.argument("submissions", metavar="SUBMISSION...", nargs=-1, required=True)
@click.option(
    "--dataset",
    "datasets",
    metavar="NAME|PATH|-",
    multiple=True,
    help=f"Give it again for more tables.  {DATASET_DEFAULT_HELP}",
)
@click.option(
    "--repeats",
    type=click.IntRange(1, MAX_REPEATS),
    default=5,
    show_default=True,
    metavar="N",
    help="How many seeds, counting up from --seed.",
)
@click.option("--baselines", is_flag=True, help="Add scikit-learn's classifiers.")
@click.option(
    "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="[default: one for each core]"
)
@output_option("--report", (".html", ".htm"), help="Write a page with plots and trees too.")
@json_option
@plan_options
@limit_options
@read_options
def command(
    submissions: tuple[str, ...],
    datasets: tuple[str, ...],
    repeats: int,
    baselines: bool,
    jobs: int | None,
    report: Path | None,
    as_json: bool,
    plan: Plan,
    limits: Limits,
    reading: ReadOptions,
) -> int:
    """Compare submissions on the same folds, and say which gaps are more than noise."""
    methods = [_read(path) for path in dict.fromkeys(submissions)]
    loaded = _load(list(dict.fromkeys(datasets or [default_dataset()])), reading)
    methods += load_baselines() if baselines else ()
    with progress_bar() as bar:
        comparison = compare(
            methods, loaded, plan, limits, repeats, jobs or core_count(), Listener(bar, say)
        )

    if not as_json:
        show(comparison_text(comparison))
    if report:
        from judge.comparison.page import comparison_html

        write_output(report, comparison_html(comparison))
        say(f"Wrote {report}")
    if as_json:  # Last, since an error would print an object of its own.
        print_json(comparison_json(comparison))
    return comparison.verdict.exit_status


def _read(path: str) -> Method:
    """A mistyped path stops the command, but a damaged submission only fails."""
    try:
        return read_submission(path)
    except InputError as error:
        if not os.path.lexists(path):
            raise
        return Unreadable(path, str(error))


def _load(sources: Sequence[str], reading: ReadOptions) -> list[Dataset]:
    """Files of one name in different folders are told apart by their paths."""
    datasets = [load_dataset(source, reading) for source in sources]
    names = [dataset.name for dataset in datasets]
    return [
        replace(dataset, name=source) if names.count(dataset.name) > 1 else dataset
        for source, dataset in zip(sources, datasets, strict=True)
    ]
