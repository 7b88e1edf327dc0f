"""One method on one dataset with one seed: a submission's trees, or a baseline on their folds."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.data.dataset import Dataset
from judge.diagnosis.result import Result
from judge.evaluation.api import run_evaluation
from judge.evaluation.progress import Listener
from judge.harness.folds import make_folds
from judge.harness.node import Rows
from judge.harness.plan import Plan
from judge.harness.rand import Rand
from judge.harness.tree import Tree, TreeSize, leaves_reached, size_of
from judge.harness.validation import percent
from judge.runner.limits import Limits
from judge.submission.source import Submission
from judge.verdicts import Fault, Verdict

Labels = NDArray[np.integer]


class Fitted(NamedTuple):
    predict: Callable[[Rows], Labels]
    size: TreeSize | None = None


@dataclass(frozen=True)
class Baseline:
    name: str
    fit: Callable[[Dataset, Rows, Plan], Fitted]


@dataclass
class Trial(Result):
    """Precisions are in percent, as in an `Evaluation`."""

    notes: list[str] = field(default_factory=list)

    precision: float = 0.0
    training_precision: float = 0.0
    folds: list[float] = field(default_factory=list)
    confusion: list[list[int]] = field(default_factory=list)
    sizes: list[TreeSize] = field(default_factory=list)
    first_tree: Tree | None = None
    right: NDArray[np.bool_] | None = None
    """For a hold-out, whether each test row was classed rightly."""
    cpu_seconds: float = 0.0


def _fit_majority(dataset: Dataset, train: Rows, plan: Plan) -> Fitted:
    commonest = np.bincount(dataset.labels[train]).argmax()
    return Fitted(lambda rows: np.full(len(rows), commonest))


MAJORITY = Baseline("majority class", _fit_majority)


def run_trial(
    method: Submission | Baseline,
    dataset: Dataset,
    plan: Plan,
    limits: Limits,
    listener: Listener | None = None,
) -> Trial:
    started = time.process_time()
    if isinstance(method, Submission):
        trial = _try_submission(method, dataset, plan, limits, listener)
    else:
        try:
            trial = _try_baseline(method, dataset, plan)
        except Exception as error:  # Whatever a library makes of odd data, the other rows stand.
            trial = Trial(
                fault=Fault(Verdict.IE, f"{type(error).__name__}: {error}".splitlines()[0])
            )
    trial.cpu_seconds += time.process_time() - started
    return trial


def _try_submission(
    submission: Submission, dataset: Dataset, plan: Plan, limits: Limits, listener: Listener | None
) -> Trial:
    result = run_evaluation(submission, dataset, plan, limits, cores=1, listener=listener)
    notes = [note for note in result.notes if note not in dataset.notes]
    trial = Trial(notes, fault=result.fault)
    if result.precision is None or result.training_precision is None:
        return trial
    trial.precision, trial.training_precision = result.precision, result.training_precision
    trial.folds, trial.confusion = result.folds, result.confusion
    trial.cpu_seconds, trial.first_tree = result.cpu_seconds, (tree := result.trees[0])
    trial.sizes = [size_of(tree) for tree in result.trees]
    if len(result.folds) == 1:
        [fold] = make_folds(dataset, plan, Rand(plan.seed))
        predicted = [tree[place].label for place in leaves_reached(tree, dataset, fold.test)]
        trial.right = dataset.labels[fold.test] == predicted
    return trial


def _try_baseline(baseline: Baseline, dataset: Dataset, plan: Plan) -> Trial:
    trial, labels = Trial(), dataset.labels
    confusion = np.zeros((len(dataset.classes),) * 2, dtype=int)
    tested, trained = [], []
    for train, test in make_folds(dataset, plan, Rand(plan.seed)):
        # Given one class, scikit-learn refuses to fit, and there is only one answer.
        fit = baseline.fit if np.ptp(labels[train]) else _fit_majority
        predict, size = fit(dataset, train, plan)
        predicted = predict(test)
        np.add.at(confusion, (labels[test], predicted), 1)
        right = predicted == labels[test]
        tested.append(float(right.mean()))
        trained.append(float(np.mean(predict(train) == labels[train])))
        trial.sizes += [size] if size else []
    trial.precision, trial.training_precision = percent(tested), percent(trained)
    trial.folds, trial.confusion = [100 * share for share in tested], confusion.tolist()
    trial.right = right if len(tested) == 1 else None
    return trial
