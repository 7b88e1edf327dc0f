import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from judge.comparison.baselines import BASELINES
from judge.comparison.methods import MAJORITY, Baseline, measure
from judge.comparison.metrics import METRICS
from judge.data.dataset import Attribute, Dataset
from judge.data.load import load_dataset
from judge.harness.folds import make_folds
from judge.harness.plan import Plan

every_baseline = pytest.mark.parametrize("baseline", BASELINES.values(), ids=BASELINES)


def mixed(rows=90):
    """Three classes that the first column gives away, beside every awkward kind of column."""
    rng = np.random.default_rng(1)
    labels = rng.integers(3, size=rows).astype(np.uint8)
    number = np.where(rng.random(rows) < 0.2, np.nan, rng.normal(size=rows) * 1e200)
    level = np.where(rng.random(rows) < 0.2, np.nan, rng.integers(1, 4, size=rows))
    late = np.where(np.arange(rows) < 60, np.nan, 1.0)  # No training row has a value.
    attributes = (
        Attribute("hint", values=("a", "b", "c", "unseen")),
        Attribute("number"),
        Attribute("level", scale=("low", "med", "high")),
        Attribute("late"),
    )
    return Dataset("mixed", attributes, np.c_[labels, number, level, late], labels, ("x", "y", "z"))


@every_baseline
def test_learns_from_gaps_and_discrete_columns_in_silence(baseline, recwarn):
    sent = pickle.loads(pickle.dumps(baseline))  # As it reaches a process on macOS.
    measured = measure(sent, mixed(), Plan(holdout=30))
    assert (measured.evaluation.verdict, measured.evaluation.message, len(recwarn)) == ("OK", "", 0)
    assert measured.score > 90


@every_baseline
def test_no_test_row_changes_what_is_learnt(baseline):
    dataset = mixed()
    dataset = replace(dataset, labels=np.roll(dataset.labels, 1))  # Noise, so that all is close.
    cells = dataset.cells.copy()
    cells[70:] = 3, 1e206, 3, -1e6
    answers = [
        baseline.fit(data, np.arange(40), Plan()).beliefs(np.arange(90))[:70].tolist()
        for data in (dataset, replace(dataset, cells=cells))
    ]
    assert np.allclose(*answers, rtol=1e-9)


@every_baseline
def test_one_class_in_training(baseline):
    dataset = replace(mixed(), labels=np.array([2] * 87 + [0, 2, 2], dtype=np.uint8))
    assert measure(baseline, dataset, Plan(holdout=3)).score == 66.67


@pytest.mark.parametrize(("metric", "scoring"), [("accuracy", "accuracy"), ("auc", "roc_auc")])
def test_ridge_is_scikit_learns_on_the_harnesss_folds(metric, scoring):
    wdbc, plan = load_dataset("wdbc"), Plan(seed=7)
    model = make_pipeline(StandardScaler(), RidgeClassifier())
    expected = cross_val_score(
        model, wdbc.cells, wdbc.labels, scoring=scoring, cv=make_folds(wdbc, plan)
    )
    assert measure(BASELINES["ridge"], wdbc, plan, metric=METRICS[metric]).folds == pytest.approx(
        100 * expected
    )


@pytest.mark.parametrize("depth", [0, 2])
def test_scikit_learns_tree_keeps_to_the_depth_limit(depth):
    plan = Plan(folds=2, max_depth=depth)
    measured = measure(BASELINES["scikit-learn tree"], load_dataset("heart"), plan)
    assert [size.depth for size in measured.sizes] == [depth, depth]


def test_the_majority_is_the_training_rows():
    dataset = replace(mixed(), labels=np.array([1] * 30 + [0] * 60, dtype=np.uint8))
    measured = measure(MAJORITY, dataset, Plan(holdout=50))
    assert (measured.score, measured.evaluation.training_precision) == (0, 75)


def test_a_baseline_that_raises_is_the_judges_fault():
    measured = measure(Baseline(lambda *_: 1 / 0), mixed(), Plan())
    assert (measured.evaluation.verdict, measured.evaluation.message) == (
        "IE",
        "ZeroDivisionError('division by zero')",
    )
