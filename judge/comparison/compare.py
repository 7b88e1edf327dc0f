"""Running several methods on the same folds, over several seeds and on all cores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

from judge.comparison.standings import Standing, rank
from judge.comparison.trial import MAJORITY, Baseline, Trial, run_trial
from judge.data.dataset import Dataset
from judge.evaluation.progress import Listener
from judge.harness.folds import make_folds
from judge.harness.plan import Plan
from judge.harness.rand import Rand
from judge.runner.limits import Limits
from judge.submission.source import Submission
from judge.support.errors import InputError
from judge.support.parallel import Lost, in_parallel
from judge.verdicts import Fault, Verdict


class Unreadable(NamedTuple):
    """A submission that could not be read. It still gets its row."""

    name: str
    message: str


Method = Submission | Baseline | Unreadable


@dataclass(frozen=True)
class Table:
    dataset: Dataset
    test_rows: int
    """How many rows are held out; 0 under cross-validation."""
    standings: list[Standing]


@dataclass(frozen=True)
class Comparison:
    plan: Plan
    seeds: list[int]
    tables: list[Table]

    @property
    def verdict(self) -> Verdict:
        verdicts = (row.trials[-1].verdict for table in self.tables for row in table.standings)
        return max(verdicts, key=lambda verdict: verdict.precedence)


class _Task(NamedTuple):
    seed: int
    dataset: int
    method: int


def load_baselines() -> tuple[Baseline, ...]:
    try:
        from judge.comparison.baselines import BASELINES
    except ImportError as error:
        raise InputError(
            f"--baselines needs scikit-learn ({error}). Install split-judge with its extra "
            '`baselines`: pip install ".[baselines]" in its folder, or pip install scikit-learn'
        ) from None
    return BASELINES


def compare(
    methods: Sequence[Method],
    datasets: Sequence[Dataset],
    plan: Plan,
    limits: Limits,
    repeats: int,
    jobs: int,
    listener: Listener,
) -> Comparison:
    """Rank the methods, and the majority class, on each dataset."""
    for dataset in datasets:
        make_folds(dataset, plan, Rand(plan.seed))  # Refuse an impossible plan before any work.
    methods, seeds = [*methods, MAJORITY], _seeds(plan.seed, repeats)
    tasks = list(map(_Task._make, product(seeds, range(len(datasets)), range(len(methods)))))
    trials: dict[tuple[int, int], dict[int, Trial]] = defaultdict(dict)
    failed = set()

    # Seeds start in order, so skipping a failed method's later ones never hides its first failure.
    wanted = (task for task in tasks if task[1:] not in failed)
    run = partial(_run, methods, datasets, plan, limits, Listener(on_estimate=listener.on_estimate))
    for done, (task, result) in enumerate(in_parallel(run, wanted, jobs), start=1):
        trial = (
            Trial(fault=Fault(Verdict.IE, result.message)) if isinstance(result, Lost) else result
        )
        trials[task[1:]][task.seed] = trial
        if trial.verdict != Verdict.OK:
            failed.add(task[1:])
        if listener.on_progress:
            skipped = sum(repeats - len(trials[key]) for key in failed)
            listener.on_progress(done / max(done, len(tasks) - skipped))

    tables = []
    for d, dataset in enumerate(datasets):
        rows = [_standing(method, seeds, trials[d, m]) for m, method in enumerate(methods)]
        tables.append(Table(dataset, plan.holdout or dataset.test_rows, rank(rows)))
    return Comparison(plan, seeds, tables)


def _seeds(first: int, count: int) -> list[int]:
    """Counting up, and past 0, which `rand()` takes as 1."""
    return [first] + [((first or 1) + step - 1) % (2**32 - 1) + 1 for step in range(1, count)]


def _run(
    methods: Sequence[Method],
    datasets: Sequence[Dataset],
    plan: Plan,
    limits: Limits,
    listener: Listener,
    task: _Task,
) -> Trial:
    method = methods[task.method]
    if isinstance(method, Unreadable):
        return Trial(fault=Fault(Verdict.CE, method.message))
    if task.seed == plan.seed:
        return run_trial(method, datasets[task.dataset], plan, limits, listener)
    trial = run_trial(method, datasets[task.dataset], replace(plan, seed=task.seed), limits)
    return replace(trial, first_tree=None)


def _standing(method: Method, seeds: Sequence[int], by_seed: dict[int, Trial]) -> Standing:
    trials = []
    for seed in seeds:
        trials.append(by_seed[seed])
        if trials[-1].verdict != Verdict.OK:
            break
    return Standing(method.name, isinstance(method, Baseline), trials)
