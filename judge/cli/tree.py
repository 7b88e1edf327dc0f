"""`judge tree`: show the tree that a submission grows."""

from dataclasses import replace
from pathlib import Path

import click

from judge.cli.dataset_options import read_options
from judge.cli.file_options import dataset_option, output_option, write_output
from judge.cli.output import progress_bar, say, show
from judge.cli.run_options import limit_options, plan_options
from judge.data.dataset import Dataset
from judge.data.load import load_dataset
from judge.data.options import ReadOptions
from judge.diagnosis.report import fault_text
from judge.evaluation.api import run_evaluation
from judge.evaluation.progress import Listener
from judge.evaluation.report import summary_line
from judge.evaluation.result import Evaluation
from judge.harness.plan import Plan
from judge.runner.limits import Limits
from judge.runner.runners import open_runner
from judge.support.errors import InputError
from judge.trees.explain import explain_root
from judge.trees.text import explanation_text, size_text, tree_text
from judge.verdicts import Failure, Verdict


@click.command("tree")
@click.argument("submission")
@dataset_option
@click.option("--fold", type=int, metavar="N", help="Show cross-validation's Nth tree, from 1.")
@click.option("--explain", is_flag=True, help="Add each attribute's best split of the root.")
@click.option("--levels", type=click.IntRange(0), metavar="N", help="Show only the top N levels.")
@output_option("--out", (".svg",), help="Draw the tree too.")
@plan_options
@limit_options
@read_options
def command(
    submission: str,
    dataset: str,
    fold: int | None,
    explain: bool,
    levels: int | None,
    out: Path | None,
    plan: Plan,
    limits: Limits,
    reading: ReadOptions,
) -> int:
    """Show the tree that a submission grows on the whole dataset, or on one fold."""
    plan, index = _plan_for(fold, plan, reading), (fold or 1) - 1
    with open_runner(submission, limits) as runner:
        data = load_dataset(dataset, reading)
        with progress_bar() as bar:
            result = run_evaluation(runner, data, plan, listener=Listener(bar, say))
        summary = summary_line(result) + (f", fold {fold}" if fold else "")
        for remark in filter(None, [result.output, summary]):
            say(remark)
        for note in result.notes:
            say(f"Note: {note}")

        if result.fault:
            say(fault_text(result.fault))
        else:
            _show_tree(result, index, data, summary, levels, out)
        # The root's scores are also the best evidence of why a scorer prefers not to split.
        if explain and result.verdict in (Verdict.OK, Verdict.NO_SPLIT):
            grown = result.trees[index][0] if result.trees else None
            try:
                splits = explain_root(runner, data, plan, index, grown)
            except Failure as failure:
                say(fault_text(failure.fault))
                return failure.fault.verdict.exit_status
            show("\n" + explanation_text(splits, data))
    return result.verdict.exit_status


def _plan_for(fold: int | None, plan: Plan, reading: ReadOptions) -> Plan:
    held_out = plan.holdout or reading.test
    if fold is None:
        return plan if held_out else replace(plan, train_on_all=True)
    if held_out:
        raise InputError("--fold needs cross-validation; --holdout and --test grow one tree")
    if not 1 <= fold <= plan.folds:
        raise InputError(f"--fold must be from 1 to {plan.folds}, the number of --folds")
    return plan


def _show_tree(
    result: Evaluation, index: int, data: Dataset, about: str, levels: int | None, out: Path | None
) -> None:
    tree = result.trees[index]
    rows = "training" if result.plan.train_on_all else "test"
    facts = f"{size_text(tree)}; right on {result.folds[index]:.2f}% of its {rows} rows"
    if out:
        from judge.trees.svg import tree_svg

        write_output(out, tree_svg(tree, data, [result.submission, about, facts], levels))
    show(f"{tree_text(tree, data, levels)}\n\n{facts}")
    if out:
        say(f"Wrote {out}")
