"""Options shared by the commands that run submissions."""

import click

from judge.cli.bundle import bundle
from judge.harness.plan import PRUNING_METHODS, Plan
from judge.runner.limits import Limits

plan_options = bundle(
    "plan",
    Plan,
    click.option("--seed", default=Plan.seed, show_default=True, help="Seeds shuffles and ties."),
    click.option("--folds", default=Plan.folds, show_default=True, help="For cross-validation."),
    click.option(
        "--holdout", type=int, metavar="N", help="Test on the last N rows, with no shuffle."
    ),
    click.option("--max-depth", type=int, metavar="N", help="Split no deeper than this."),
    click.option(
        "--min-samples-split",
        default=Plan.min_samples_split,
        metavar="N",
        help="Split no node with fewer rows.",
    ),
    click.option(
        "--prune",
        type=click.Choice(PRUNING_METHODS, case_sensitive=False),
        help="By significance, or by error on a third of the training rows.",
    ),
)

limit_options = bundle(
    "limits",
    Limits,
    click.option(
        "--time-limit",
        "cpu_seconds",
        type=float,
        metavar="SECONDS",
        help="CPU time for the run.  [default: 60, plus 0.005 a call]",
    ),
    click.option(
        "--memory-limit", "memory_mib", default=Limits.memory_mib, show_default=True, metavar="MIB"
    ),
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
