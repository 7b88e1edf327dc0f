"""No false pass and no false fail on the corpus."""

import numpy as np
import pytest

from judge import evaluate
from judge.checking.check import check
from tests.checking.homework import pasted
from tests.corpus.samples import RIGHT, WRONG


def test_the_corpus_is_large_enough():
    assert min(len(RIGHT), len(WRONG)) >= 30


@pytest.mark.parametrize("sample", RIGHT, ids=str)
def test_a_right_answer_is_named(sample):
    result = check(sample.function() if sample.is_python else sample.file())
    assert (result.verdict, result.matches) == ("OK", sample.criterion), result


@pytest.mark.parametrize("sample", [sample for sample in RIGHT if sample.is_python], ids=str)
def test_a_right_answer_grows_a_tree_where_no_split_gains_anything(sample):
    # Exclusive or, with a rare label: at the root, every real split is as good as none.
    cells = np.array([[0.5, 0.5], [1.5, 1.5], [0.5, 1.5], [1.5, 0.5]]).repeat(8, axis=0)
    labels = np.tile([1] * 3 + [0] * 5, 4)
    assert evaluate(sample.function(), (cells, labels), folds=2).verdict == "OK"


@pytest.mark.parametrize("sample", WRONG, ids=str)
def test_a_wrong_answer_earns_its_verdict_and_mistake(sample):
    result = check(sample.file(), sample.criterion)
    assert (result.verdict, result.mistake) == (sample.verdict, sample.mistake), result
    assert result.matches != sample.criterion
    assert bool(result.hint) == bool(sample.mistake)
    assert result.only_mistake == (bool(sample.mistake) and "no credit" not in sample.note)

    if sample.is_python and result.counterexample and sample.mistake != "earlier_calls":
        function = sample.function()
        assert not pasted(result.example, function)
        better, worse = result.counterexample
        assert sorted(np.concatenate(better.groups)) == sorted(np.concatenate(worse.groups))
        assert better.expected >= worse.expected
        assert better.score <= worse.score
