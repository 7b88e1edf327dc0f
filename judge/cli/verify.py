"""`judge verify`: rerun a table of reference scores."""

import shlex
from pathlib import Path
from typing import Any

import click

from judge.cli.options import limit_options, plan_options, read_options
from judge.cli.output import progress_bar, show
from judge.evaluation import reference_scores as table
from judge.support.bundled import SUBMISSIONS
from judge.support.cores import core_count
from judge.support.errors import InputError, JudgeError
from judge.support.parallel import Lost, in_parallel

OWN_TABLE = SUBMISSIONS / "reference_scores.csv"


@click.command("verify")
@click.argument("file", type=click.Path(path_type=Path), default=OWN_TABLE)
@click.option("--update", is_flag=True, help="Write the scores that moved into the table.")
def command(file: Path, update: bool) -> int:
    """Rerun a table of reference scores, and show what moved.

    FILE is CSV with the columns submission, dataset, options and score. By default it is the
    judge's own.
    """
    rows = table.read_table(file)
    reruns = [table.Rerun(row, file.parent, **_settings(row.get("options", ""))) for row in rows]
    moved = []
    with progress_bar() as bar:
        finished = in_parallel(table.Rerun.score, reruns, core_count())
        for done, (rerun, score) in enumerate(finished, start=1):
            if isinstance(score, Lost):
                raise JudgeError(score.message)
            if score != table.recorded_score(rerun.row):
                moved.append((rerun.row, score))
            bar(done / len(rows))

    for row, score in sorted(moved, key=lambda pair: rows.index(pair[0])):
        run = f"{row['submission']} on {row['dataset']} {row.get('options', '')}".strip()
        show(f"{run}: {table.recorded_score(row) or 'no score'} -> {score}")
        table.record_score(row, score)
    show(f"{len(moved)} of {len(rows)} scores moved.")
    if moved and update:
        table.write_table(file, rows)
        show(f"Updated {file}.")
    return int(bool(moved) and not update)


@click.command(add_help_option=False)
@plan_options
@limit_options
@read_options
def _options(**settings: Any) -> dict[str, Any]:
    return settings


def _settings(options: str) -> dict[str, Any]:
    """Read `--seed 1`, or `seed=1`, which a spreadsheet does not take for a formula."""
    try:
        words = shlex.split(options)
        if not options.startswith("-"):
            words = [word if word.startswith("-") else f"--{word}" for word in words]
        return dict(_options.main(words, "options", standalone_mode=False))
    except (click.UsageError, ValueError) as error:
        cause = error.format_message() if isinstance(error, click.UsageError) else error
        raise InputError(f"in the options {options!r}: {cause}") from None
