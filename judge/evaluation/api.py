"""The two ways in: `evaluate` for people, and `run_evaluation` for the judge's other parts."""

from __future__ import annotations

import sys
from dataclasses import fields
from typing import Any

from judge.data.options import ReadOptions
from judge.evaluation.progress import Listener
from judge.evaluation.result import Evaluation
from judge.harness.plan import DEFAULT_SEED, Plan
from judge.runner.limits import Limits
from judge.runner.runners import Source, open_runner
from judge.support.cores import core_count

DEFAULT_DATASET = "heart"


def evaluate(
    submission: Source,
    dataset: Any = DEFAULT_DATASET,
    seed: int = DEFAULT_SEED,
    folds: int = 10,
    *,
    time_limit: float | None = None,
    memory_limit: int = Limits.memory_mib,
    **options: Any,
) -> Evaluation:
    """Grow and test trees with a submission's scores. The result's `.precision` is its score.

    `submission` is a path, which runs confined in a process of its own, or a function, which is
    trusted and runs in this one. `dataset` is a bundled name, a path, a DataFrame or `(X, y)`.
    `options` are the command's, with underscores: `holdout=378`, `prune="post"`, `label="kind"`.

    A submission that fails gives a result with its verdict; bad input raises `InputError`.
    """
    reading = {f.name: options.pop(f.name) for f in fields(ReadOptions) if f.name in options}
    if unknown := options.keys() - {field.name for field in fields(Plan)}:
        raise TypeError(f"evaluate() got an unexpected keyword argument {min(unknown)!r}")
    plan, limits = Plan(seed, folds, **options), Limits(time_limit, memory_limit)
    listener = Listener(on_estimate=lambda text: print(text, file=sys.stderr))
    return run_evaluation(
        submission, dataset, plan, limits, ReadOptions(**reading), listener=listener
    )


def run_evaluation(
    submission: Source,
    dataset: Any,
    plan: Plan,
    limits: Limits | None = None,
    reading: ReadOptions | None = None,
    cores: int | None = None,
    listener: Listener | None = None,
) -> Evaluation:
    """`cores` bounds what a counts scorer uses."""
    with open_runner(submission, limits) as runner:
        runner.warm_up()  # First, so that it starts up while numpy and the dataset load.
        from judge.data.load import load_dataset
        from judge.evaluation.run import Run

        loaded = load_dataset(dataset, reading or ReadOptions())
        return Run(runner, loaded, plan, cores or core_count(), listener or Listener()).result()
