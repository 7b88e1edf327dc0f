"""`judge compare`: several submissions on the same folds, and which gaps are more than noise."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from judge.cli import options
from judge.cli.output import print_json, progress_bar, say, show
from judge.cli.standard_input import default_dataset
from judge.comparison.comparison import CompareOptions, compare
from judge.evaluation.api import RUN_OPTIONS
from judge.evaluation.progress import Listener
from judge.language.translation import _
from judge.messages import Message
from judge.support.declarations import options_of
from judge.support.errors import InputError
from judge.support.files import write_atomically
from judge.support.kinds import File


@click.command("compare")
@click.argument(
    "submissions",
    metavar="SUBMISSION...",
    nargs=-1,
    required=True,
    shell_complete=options.complete_submission,
)
@click.option(
    "--dataset",
    "datasets",
    metavar="NAME|PATH|-",
    multiple=True,
    shell_complete=options.complete_dataset,
    help=f"Give it again for more tables.  {options.DATASET_DEFAULT_HELP}",
)
@options.declared(options_of(CompareOptions))
@options.output_option("--report", (".html", ".htm"), help="Write a page with plots and trees too.")
@options.output_option("--csv", (".csv",), help="Write the tables for a spreadsheet too.")
@options.output_option("--plot", (".svg",), help="Draw the critical differences over the datasets.")
@options.json_option
@options.declared(RUN_OPTIONS)
def command(
    datasets: tuple[str, ...],
    report: Path | None,
    csv: Path | None,
    plot: Path | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Compare submissions, and say which gaps are more than noise.

    A SUBMISSION may also be the name of a built-in criterion, such as gini.
    """
    sources = list(dict.fromkeys(datasets or [default_dataset()]))
    if plot and len(sources) < 2:
        raise InputError(Message("comparison.plot_needs_datasets"))
    files = [settings.get(each.name, "") for each in RUN_OPTIONS if isinstance(each.kind, File)]
    if csv and csv.resolve() in [Path(name).resolve() for name in sources + files]:
        raise InputError(Message("comparison.csv_is_dataset", path=csv))
    settings.setdefault("jobs", None)  # One for each core.
    with progress_bar() as bar:
        comparison = compare(datasets=sources, listener=Listener(bar, say), **settings)

    if not as_json:
        show(str(comparison))
    if plot and not comparison.ranks:
        say(Message("comparison.no_plot"))
    outputs: dict[Path | None, Callable[[], str | bytes]] = {
        report: comparison.to_html,
        csv: lambda: comparison.to_csv().encode("utf-8-sig"),  # So that Excel reads it as UTF-8.
        plot if comparison.ranks else None: comparison.to_svg,
    }
    for path, make in outputs.items():
        if path:
            write_atomically(path, make())
            say(_("Wrote {path}").format(path=path))
    if as_json:  # Last, since an error would print an object of its own.
        print_json(comparison.to_dict())
    return comparison.verdict.exit_status
