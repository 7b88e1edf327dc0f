"""`judge.grow_tree`, and its result, which prints, draws and exports itself."""

import json
import os
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from judge.data.catalog import DEFAULT_DATASET
from judge.data.dataset import Dataset
from judge.data.load import load_dataset
from judge.evaluation.api import WARN_OF_LONG_RUNS, sort_options
from judge.evaluation.one_run import Run
from judge.evaluation.progress import Listener
from judge.evaluation.run_result import Evaluation, predicts
from judge.harness.folds import held_out, settled
from judge.harness.plan import Plan
from judge.harness.tree import Tree
from judge.language.translation import _
from judge.messages import Message
from judge.runner.runners import Runnable, open_runner
from judge.submission.source import Function
from judge.support.declarations import Declared, declare
from judge.support.errors import InputError
from judge.support.files import write_atomically
from judge.support.kinds import Flag, Whole
from judge.support.machine import core_count
from judge.support.spelling import option
from judge.support.terminal import plain
from judge.trees.explain import BestSplit, explain_root, explanation_text
from judge.trees.outline import tree_text
from judge.trees.words import size_text
from judge.verdicts import Failure, Verdict
from judge.verdicts.result import Result

SUFFIXES = (".svg", ".dot", ".gv", ".json")


@dataclass(repr=False, eq=False)
class GrownTree(Result):
    nodes: Tree
    """Depth first, from the root. Empty if the submission failed."""
    dataset: Dataset
    evaluation: Evaluation | None = None
    """The run that it came from. An estimator's tree has none."""
    fold: int | None = None
    levels: int | None = None
    """How many levels to show."""
    root_splits: list[BestSplit] | None = None
    """Each attribute's best split of the root, if they were asked for."""

    @property
    def precision(self) -> float | None:
        """On its test rows or, without any, its training rows."""
        tested = self.evaluation and self.evaluation.folds
        return round(tested[(self.fold or 1) - 1], 2) if tested else None

    def remarks(self) -> str:
        """What the command says on standard error. Not yet safe for a terminal."""
        run = self.evaluation
        return "" if run is None else replace(run, fault=self.fault).remarks()

    def text(self) -> str:
        """What the command prints on standard output."""
        if not self.nodes:
            return self._explanation()
        parts = tree_text(self.nodes, self.dataset, self.levels), self._facts(), self._explanation()
        return "\n\n".join(filter(None, parts))

    def __str__(self) -> str:
        return plain("\n".join(filter(None, [self.remarks(), self.text()])))

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        from judge.trees.json_and_dot import tree_json

        return tree_json(self._grown_nodes(), self.dataset)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False) + "\n"

    def to_dot(self) -> str:
        from judge.trees.json_and_dot import tree_dot

        return tree_dot(self._grown_nodes(), self.dataset, self.levels)

    def to_svg(self) -> str:
        from judge.trees.svg import tree_svg

        return tree_svg(self._grown_nodes(), self.dataset, self._captions(), self.levels)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As SVG, DOT or JSON, by the file's suffix."""
        forms = {
            ".svg": self.to_svg,
            ".json": self.to_json,
            ".dot": self.to_dot,
            ".gv": self.to_dot,
        }
        if not (form := forms.get(Path(path).suffix.lower())):
            raise InputError(Message("trees.bad_suffix", path=path, suffixes=SUFFIXES))
        write_atomically(Path(path), form())

    def _repr_html_(self) -> str | None:
        """None leaves a failure to `repr`."""
        from judge.support.html import render
        from judge.trees.svg import NOTEBOOK_NODES, tree_svg

        if self.fault:
            return None
        shown = self.nodes, self.dataset, self._captions(), self.levels, NOTEBOOK_NODES
        return render(
            "trees/templates/notebook.html",
            picture=tree_svg(*shown, id_prefix=f"tree{id(self)}"),
            remarks="\n".join(self.evaluation.findings()) if self.evaluation else "",
            explanation=self._explanation(),
        )

    def _grown_nodes(self) -> Tree:
        if not self.nodes:
            raise InputError(Message("trees.no_tree", verdict=self.verdict))
        return self.nodes

    def _explanation(self) -> str:
        return "" if self.root_splits is None else explanation_text(self.root_splits, self.dataset)

    def _facts(self) -> str:
        if self.evaluation is None:
            return size_text(self.nodes)
        if self.evaluation.plan.train_on_all:
            form = _("{size}; right on {percent:.2f}% of its training rows")
        elif self.fold:
            form = _("{size}; right on {percent:.2f}% of its test rows in fold {fold}")
        else:
            form = _("{size}; right on {percent:.2f}% of its test rows")
        return form.format(size=size_text(self.nodes), percent=self.precision, fold=self.fold)

    def _captions(self) -> list[str]:
        run = self.evaluation
        about = (
            [] if run is None else [run.submission, run.setting, predicts(run.label, run.classes)]
        )
        return [*map(str, about), self._facts()]


@dataclass(frozen=True)
class TreeOptions(Declared):
    fold: int | None = declare(None, Whole(1), "Show cross-validation's Nth tree, from 1.")
    explain: bool = declare(False, Flag(), "Add each attribute's best split of the root.")
    levels: int | None = declare(None, Whole(0), "Show only the top N levels.")


def grow_tree(
    submission: Runnable,
    dataset: Any = DEFAULT_DATASET,
    *,
    fold: int | None = None,
    explain: bool = False,
    levels: int | None = None,
    function: str | None = None,
    listener: Listener = WARN_OF_LONG_RUNS,
    **options: Any,
) -> GrownTree:
    """Grow one tree on the whole dataset, or take cross-validation's tree for a `fold`, from 1.

    `explain` adds each attribute's best split of the root, and `levels` shows only the top of the
    tree. The other arguments are those of `evaluate`.
    """
    plan, limits, reading = sort_options(options)
    fold, explain, levels = astuple(TreeOptions(fold, explain, levels))
    with open_runner(submission, limits, Function(function)) as runner:
        runner.warm_up()
        data = load_dataset(dataset, reading)
        plan, place = _plan_for(fold, plan, data), (fold or 1) - 1
        run = Run(runner, data, plan, core_count(), listener).result()
        nodes = run.trees[place] if run else []
        tree = GrownTree(nodes, data, run, fold, levels, fault=run.fault)
        # The root's scores are also the best evidence of why a scorer prefers not to split.
        if explain and run.verdict in (Verdict.OK, Verdict.NO_SPLIT):
            try:
                tree.root_splits = explain_root(runner, data, plan, place, next(iter(nodes), None))
            except Failure as failure:
                tree.fault = failure.fault
    return tree


def _plan_for(fold: int | None, plan: Plan, dataset: Dataset) -> Plan:
    if fold is None:
        return plan if held_out(dataset, plan) else replace(plan, train_on_all=True)
    if held_out(dataset, plan) or plan.train_on_all:
        others = [option("holdout"), option("test"), option("validation")]
        raise InputError(Message("trees.fold_needs_folds", option=option("fold"), others=others))
    count = settled(dataset, plan).folds or 0
    if fold > count:
        raise InputError(Message("trees.no_fold", option=option("fold"), folds=count))
    return plan
