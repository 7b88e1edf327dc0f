import random

import numpy as np
import pytest
from scipy import stats

from judge.comparison import significance


@pytest.mark.parametrize(("folds", "repeats"), [(2, 1), (5, 2), (10, 1), (10, 10)])
def test_the_corrected_test_is_the_paired_test_with_a_wider_error(folds, repeats):
    rng, n = random.Random(folds * repeats), folds * repeats
    differences = [rng.gauss(1, 3) for _ in range(n)]
    widening = np.sqrt(1 + n / (folds - 1))
    t = stats.ttest_1samp(differences, 0).statistic / widening
    estimate = significance.over_folds(differences, folds)
    assert estimate.p_value == pytest.approx(2 * stats.t.sf(abs(t), n - 1))
    margin = stats.t.ppf(0.975, n - 1) * stats.sem(differences) * widening
    assert estimate.interval == pytest.approx(np.mean(differences) + np.array([-margin, margin]))


def test_differences_that_never_vary():
    assert significance.over_folds([0.0] * 10, 10).p_value == 1
    assert significance.over_folds([2.5] * 10, 10).p_value == 0


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (6, 0), (5, 5), (12, 30), (40_000, 39_500)])
def test_mcnemar_and_wilson_are_scipys(wins, losses):
    expected = stats.binomtest(wins, wins + losses)
    assert significance.mcnemar_test(wins, losses) == pytest.approx(expected.pvalue)
    interval = significance.wilson_interval(wins / (wins + losses), wins + losses)
    assert interval == pytest.approx(tuple(expected.proportion_ci(method="wilson")))


def test_noise_cancels_between_datasets_but_not_within_one():
    runs = [significance.Estimate(2, 3, 9), significance.Estimate(6, 4, 9)]
    apart, together = (significance.over_runs(runs, names) for names in ("ab", "aa"))
    assert apart == pytest.approx((4, 5 / 2, 25**2 / (81 / 9 + 256 / 9)))
    assert together == pytest.approx((4, 7 / 2, 9))


def test_holm_by_hand():
    # Sorted: 0.005 × 4, 0.01 × 3, 0.03 × 2, and 0.04 × 1, which may not fall below the last.
    assert significance.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert significance.holm([0.9, 0.6]) == [1, 1]
