"""Running several methods on the same folds, over several seeds and on all cores."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from io import StringIO
from itertools import product
from typing import NamedTuple

import numpy as np

from judge.comparison.dataset_scores import Standing
from judge.comparison.methods import Baseline, Method, ScoredEvaluation, measure
from judge.comparison.metrics import ACCURACY, Metric
from judge.data.dataset import Dataset
from judge.evaluation.progress import NOBODY, Listener
from judge.harness.folds import held_out, make_folds
from judge.harness.plan import Plan
from judge.messages import Message
from judge.runner.limits import Limits
from judge.support.errors import InputError
from judge.support.parallel import Lost, in_parallel
from judge.support.spelling import option
from judge.verdicts import Fault, Verdict


class _MethodRun(NamedTuple):
    seed: int
    dataset: int
    method: str

    @property
    def row(self) -> tuple[int, str]:
        """The row of a table that it is one seed of."""
        return self.dataset, self.method


@dataclass(frozen=True)
class Experiment:
    methods: Mapping[str, Method]
    datasets: Sequence[Dataset]
    plan: Plan
    seeds: Sequence[int]
    limits: Limits
    metric: Metric = ACCURACY

    def run(self, jobs: int = 1, listener: Listener = NOBODY) -> list[list[Standing]]:
        """For each dataset, a row for each method. An impossible plan is refused first."""
        for dataset in self.datasets:
            self._check(dataset)
        on_progress, on_estimate, _on_start = listener
        if any(map(callable, self.methods.values())):
            jobs = 1  # A function may not pickle, and its caller may want what it does to state.

        places = range(len(self.datasets))
        tasks = list(map(_MethodRun._make, product(self.seeds, places, self.methods)))
        done: dict[tuple[int, str], dict[int, ScoredEvaluation]] = defaultdict(dict)
        failed: set[tuple[int, str]] = set()
        # Seeds start in order, so skipping a failed method's later ones hides no first failure.
        wanted = (task for task in tasks if task.row not in failed)
        results = in_parallel(partial(self._measure, on_estimate), wanted, jobs)
        for count, (task, result) in enumerate(results, start=1):
            if isinstance(result, Lost):
                lost = Fault(Verdict.IE, result.message)
                result = measure(lost, self.datasets[task.dataset], self.plan)
            done[task.row][task.seed] = result
            if result.evaluation.fault:
                failed.add(task.row)
            if on_progress:
                skipped = sum(len(self.seeds) - len(done[key]) for key in failed)
                on_progress(count / max(count, len(tasks) - skipped))
        return [[self._row(name, done[place, name]) for name in self.methods] for place in places]

    def _check(self, dataset: Dataset) -> None:
        """On one class's rows there is no AUC, and the majority would balance perfectly."""
        tests = [dataset.labels[fold.test] for fold in make_folds(dataset, self.plan)]
        if self.metric == ACCURACY or all(map(np.ptp, tests)):
            return
        second = int(np.sort(np.bincount(dataset.labels, minlength=2))[-2])
        about = {"metric": self.metric.title, "dataset": dataset.name}
        if second < 2 or held_out(dataset, self.plan):
            raise InputError(Message("comparison.needs_two_classes", **about))
        folds = option("folds", second)
        raise InputError(Message("comparison.too_many_folds", rows=second, option=folds, **about))

    def _measure(
        self, on_estimate: Callable[[Message], None] | None, task: _MethodRun
    ) -> ScoredEvaluation:
        dataset, is_first = self.datasets[task.dataset], task.seed == self.seeds[0]
        plan = replace(self.plan, seed=task.seed)
        listener = Listener(on_estimate=on_estimate if is_first else None)
        method = self.methods[task.method]
        # One screenful of a function's prints is enough.
        is_repeat = callable(method) and (task.dataset or not is_first)
        with redirect_stdout(StringIO()) if is_repeat else nullcontext():
            measured = measure(method, dataset, plan, self.limits, self.metric, listener)
        if not is_first:
            measured.evaluation.trees = []  # Only the first is ever shown.
        return measured

    def _row(self, name: str, by_seed: Mapping[int, ScoredEvaluation]) -> Standing:
        seeds = []
        for seed in self.seeds:
            seeds.append(by_seed[seed])
            if fault := seeds[-1].evaluation.fault:
                break
        return Standing(name, isinstance(self.methods[name], Baseline), seeds, fault=fault)
