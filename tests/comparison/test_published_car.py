"""The published figures for Car, with its last 378 rows held out, and what accounts for them."""

from collections import Counter
from dataclasses import replace

import numpy as np

from judge import evaluate
from judge.comparison.baselines import BASELINES
from judge.comparison.methods import measure
from judge.data.load import load_dataset
from judge.data.read_options import ReadOptions
from judge.harness.plan import Plan
from judge.harness.tree import Predictor
from submissions.info_gain import calc_score
from tests.support import SUBMISSIONS, judge

CAR = load_dataset("car")
ORDERS = (
    *("buying=low,med,high,vhigh", "maint=low,med,high,vhigh", "doors=2,3,4,5more"),
    *("persons=2,4,more", "lug_boot=small,med,big", "safety=low,med,high"),
)


def account(dataset, held_out, seed=Plan.seed):
    """Count test rows by how their leaf got its class, and by whether it is right."""
    [tree] = evaluate(calc_score, dataset, seed, holdout=held_out).trees
    parents = {child: node for node in tree for child in node.children}
    rows, found = np.arange(len(dataset))[-held_out:], Counter()
    for row, place in zip(rows, Predictor(tree).leaves(dataset.cells[rows]), strict=True):
        leaf, votes, truth = tree[place], parents[place].counts, dataset.labels[row]
        tied = [dataset.classes[label] for label, n in enumerate(votes) if n == max(votes)]
        kind = "trained" if any(leaf.counts) else "tied" if len(tied) > 1 else "majority"
        found[kind, bool(leaf.label == truth)] += 1
        if kind == "tied":
            assert (tied, dataset.classes[truth]) == (["acc", "unacc"], "acc")
    return found


def test_the_command_prints_the_score_and_the_untrained_rows():
    run = judge(SUBMISSIONS / "info_gain.py", "--dataset", "car", "--holdout", 378)
    assert run.stdout == f"{100 * (231 + 27 + 6) / 378:.2f}\n" == "69.84\n"
    assert "no training row took: 117" in run.stderr
    assert account(CAR, 378) == {
        ("trained", True): 231,
        ("trained", False): 30,
        ("majority", True): 27,
        ("majority", False): 82,
        ("tied", True): 6,
        ("tied", False): 2,
    }


def test_losing_each_files_first_row_gives_both_published_figures():
    kept = np.delete(np.arange(len(CAR)), [0, 1350])
    shortened = replace(CAR, cells=CAR.cells[kept], labels=CAR.labels[kept])
    tied_right = set()
    for seed in range(1, 9):
        found = account(shortened, 377, seed)
        assert found.total() - found["trained", True] - found["trained", False] == 117
        assert f"{100 * found['trained', True] / 377:.3f}" == "61.008"
        # With every tied vote going to unacc, which is wrong for all eight rows.
        assert f"{100 * (found['trained', True] + found['majority', True]) / 377:.1f}" == "68.2"
        assert found["tied", True] + found["tied", False] == 8
        tied_right.add(found["tied", True])
    assert len(tied_right) > 1


def test_the_baselines_on_ordinal_codes_come_near_the_published_ones():
    coded = load_dataset("car", ReadOptions(ordinal=ORDERS))
    bayes, svm = (
        measure(BASELINES[name], coded, Plan(holdout=378)) for name in ("naive Bayes", "linear SVM")
    )
    assert round(bayes.score, 1) == 68.8  # scikit-learn's CategoricalNB; published 68.16.
    assert round(svm.evaluation.training_precision, 1) == 83.7
    assert abs(svm.score - 65.0) < 1
