"""The search's shortcuts change no tree."""

import gc
import random
from math import nan

import numpy as np
import pytest

import judge
from judge.harness.plan import Plan
from judge.harness.search import Search, ahead, batches, single
from judge.harness.search.sorted_data import RankedTable
from judge.harness.tree import Predictor, TreeNode
from judge.harness.validation import grow_trees
from judge.runner.runners import FunctionRunner
from tests.oracle import scorers
from tests.tables import table


def gini(counts):
    return ((counts**2).sum(axis=2) / np.maximum(counts.sum(axis=2), 1)).sum(axis=1)


def majority(counts):
    """Most splits tie, the one-sided ones among them."""
    return counts.max(axis=2).sum(axis=1)


def almost_gini(counts):
    """Where nothing gains, a one-sided split wins by a hair."""
    return gini(counts) + 1e-7 * (counts.sum(axis=2) == 0).any(axis=1)


def mixed_table(rng):
    pools = {
        "few": [-1, 0, 2.5],
        "many": [rng.gauss(0, 1) for _ in range(60)],
        "gaps": [nan, nan, nan, 1, 2],
        "neighbours": [0.3, 0.1 + 0.2, 1.0, 1.0000000000000002, 5],
        "huge": [0, 2.0**53, 1e17, 1.7e308, 1.1e308],
        2: range(2),
        5: range(4),
    }
    kinds, size = rng.choices(list(pools), k=rng.randint(1, 6)), rng.randint(30, 120)
    values = {i: kind for i, kind in enumerate(kinds) if isinstance(kind, int)}
    labels = rng.choices(range(rng.choice([2, 2, 5])), k=size)
    return table([rng.choices(pools[kind], k=size) for kind in kinds], labels, values)


@pytest.mark.parametrize("seed", range(24))
def test_looking_ahead_grows_the_same_trees(seed, monkeypatch):
    rng = random.Random(seed)
    dataset, scorer = (
        mixed_table(rng),
        FunctionRunner([gini, majority, almost_gini][seed % 3]).start(),
    )
    plan = Plan(folds=2, max_depth=rng.choice([None, 4]), min_samples_split=rng.choice([2, 6]))
    limit, small = rng.choice(
        [("BATCH_CELLS", 900), ("ROUND_TRIP_CELLS", 0), ("MAX_ROWS_AHEAD", 99)]
    )
    if seed % 2:
        monkeypatch.setattr(ahead, limit, small)
    monkeypatch.setattr(ahead, "ALONE_CELLS", rng.choice([1, 100, ahead.ALONE_CELLS]))
    monkeypatch.setattr(batches, "_FEW_CELLS", rng.choice([0, 0, batches._FEW_CELLS]))
    one_by_one, at_once = (
        [(grown.tree, grown.rescues) for grown in grow_trees(dataset, plan, Search(scorer, look))]
        for look in (False, True)
    )
    assert at_once == one_by_one


@pytest.mark.parametrize("outlier", [0, -1e17, -1.7e308, 1.7e308])
def test_values_that_differ_in_their_last_bit_are_ranked_in_order(outlier):
    rng = random.Random(0)
    pool = [sign * (1 + step * 2.0**-52) for sign in (-1, 1) for step in range(20)]
    column = [*rng.choices([*pool, 0.0, -0.0, 5e-324, 1e308], k=200), outlier]
    ranked = RankedTable(table([[*column, nan, -nan]], [0] * 203))
    distinct = sorted(set(column))
    assert ranked.ranks.tolist() == [[*map(distinct.index, column), len(distinct), len(distinct)]]


def test_nothing_is_guessed_in_a_tree_that_never_branches():
    """The classes alternate, so cutting off the first row ties with cutting off the last."""
    result = judge.evaluate(gini, table([range(42)], [0, 1] * 21), holdout=2)
    assert result.calls == sum(range(2, 41))  # A node of n rows has n thresholds.


@pytest.mark.parametrize("kept_cells", [2000, 1_000_000])
def test_a_later_submission_on_the_same_dataset_gets_the_same_calls(kept_cells, monkeypatch):
    monkeypatch.setattr(single, "_KEPT_CELLS", kept_cells)

    def calls(name, dataset):
        scorer = scorers.Logged(scorers.make(name))
        return judge.evaluate(scorer, dataset, folds=2).trees, scorer.digest

    def fresh():
        rng = random.Random(1)
        columns = [rng.choices(range(count), k=50) for count in (2, 9, 2)]
        return table(columns, rng.choices([0, 1], k=50), values={0: 2, 2: 2})

    used = fresh()
    for name in ("gini", "starter", "by_order", "info_gain"):
        assert calls(name, used) == calls(name, fresh())


def test_the_garbage_collector_is_left_as_it_was(request):
    before, during = gc.get_threshold(), []
    request.addfinalizer(lambda: gc.set_threshold(*before))
    gc.set_threshold(701, 11, 12)  # Not whatever an earlier run may have left behind.

    def failing(counts):
        during.append(gc.get_threshold())
        raise ValueError

    assert judge.evaluate(failing, "haberman").verdict == "RE"
    assert set(during) - {(701, 11, 12)}
    assert gc.get_threshold() == (701, 11, 12)


def test_where_rows_end():
    tree = [
        TreeNode([2, 2], attribute=0, threshold=1.5, children=[1, 2]),
        TreeNode([1, 0], 0),
        TreeNode([1, 2], attribute=1, children=[3, 4, 3]),
        TreeNode([0, 2], 1),
        TreeNode([1, 0], 0),
    ]
    cells = np.array([[1, nan], [1.5, 0], [nan, 1], [9, 2], [9, -1], [9, nan]] * 4000)
    assert Predictor(tree).leaves(cells).tolist() == [1, 3, 4, 3, 2, 2] * 4000
