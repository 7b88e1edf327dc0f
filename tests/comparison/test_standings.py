import numpy as np
import pytest

from judge.comparison.standings import Standing, rank
from judge.comparison.trial import Trial
from judge.verdicts import Fault, Verdict


def held_out(name, *right_counts):
    """A trial for each count, right on that many of the first of 100 test rows."""
    trials = [
        Trial(precision=n, folds=[n], confusion=[[n]], right=np.arange(100) < n)
        for n in right_counts
    ]
    return Standing(name, False, trials)


def test_a_gap_on_a_hold_out_must_hold_at_every_seed():
    rows = [held_out("lucky once", 50, 88), held_out("best", 90, 90), held_out("poor", 80, 70)]
    best, poor, lucky = (row.score for row in rank(rows))
    assert (best.mean, poor.gap, lucky.gap) == (90, 15, 21)
    # With w wins and no losses, p is 2 / 2^w. Holm doubles the smaller of two.
    assert (poor.p_value, lucky.p_value) == pytest.approx((2 / 2**10, 2 / 2**2))
    assert poor.adjusted_p_value == pytest.approx(4 / 2**10)
    assert (best.significant, poor.significant, lucky.significant) == (None, True, False)


def test_failing_at_a_later_seed_leaves_no_mean():
    flaky = held_out("flaky", 99)
    flaky.trials.append(Trial(fault=Fault(Verdict.TLE, "")))
    ranked = rank([flaky, held_out("steady", 60, 60)])
    assert [(row.name, row.score is None) for row in ranked] == [("steady", False), ("flaky", True)]
