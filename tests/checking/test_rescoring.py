"""The counts form's promise: a score depends on its own split alone."""

import numpy as np
import pytest

from judge import evaluate
from judge.checking.check import check
from tests.checking.homework import pasted


def gain(counts):
    def purity(table):
        return (table**2).sum(axis=-1) / np.maximum(table.sum(axis=-1), 1)

    return (purity(counts).sum(axis=1) - purity(counts.sum(axis=1))) / counts.sum(axis=(1, 2))


def above_average(counts):
    return np.where(gain(counts) >= gain(counts).mean(), gain(counts), -1)


def over_the_best(counts):
    return gain(counts) / (gain(counts).max() + 1e-9)


def first_nodes_size(counts):
    return gain(counts) * counts.sum(axis=(1, 2)) / counts[0].sum()


def only_in_large_calls(counts):
    return gain(counts) - (gain(counts).mean() if len(counts) > 50 else 0)


@pytest.mark.parametrize("judge", [evaluate, check])
@pytest.mark.parametrize(
    "function", [above_average, over_the_best, first_nodes_size, only_in_large_calls]
)
def test_a_score_that_depends_on_its_company_is_a_wrong_answer(function, judge):
    result = judge(function)
    assert (result.verdict, result.mistake) == ("WA", "other_splits")
    if function is only_in_large_calls:
        assert not result.example
    else:
        assert not pasted(result.example, function)


def test_a_score_that_reads_the_first_split_is_found_where_each_call_holds_one_node():
    result = evaluate(first_nodes_size, holdout=50, max_depth=1)
    assert (result.verdict, result.mistake) == ("WA", "other_splits")


@pytest.mark.parametrize("judge", [evaluate, check])
def test_chance_is_not_put_down_to_company(judge):
    random = np.random.default_rng(0)
    assert judge(lambda counts: random.random(len(counts))).mistake == "earlier_calls"


def test_rounding_noise_is_forgiven_and_the_extra_calls_are_not_counted():
    def noisy(counts):
        return gain(counts) * (1 + 1e-7 * (np.arange(len(counts)) % 2))

    assert evaluate(noisy).verdict == "OK"
    assert check(noisy).calls == check(lambda groups: 0).calls
