"""Tables, trees and pages in a made-up language, whose letters are as wide as Chinese."""

import html
import re

import pytest
from wcwidth import wcswidth

import judge
from judge.data.description import describe_dataset
from judge.data.load import load_dataset
from submissions.counts.info_gain import calc_scores
from tests.language.pseudo import pseudo_language

ROWS = [
    [at % 5, "甲乙丙"[at % 3], None if at == 7 else at / 4, at * at % 7 // 2] for at in range(60)
]


@pytest.fixture(autouse=True)
def wide():
    with pseudo_language():
        yield


def words_left_in(text):
    shown = html.unescape(re.sub(r"(?s)<(style|footer).*?</\1>|<[!/a-z][^<]*?>", " ", text))
    return set(re.findall("[A-Za-z]{2,}", shown))


def test_only_the_datasets_own_names_are_left_in_a_tree_and_a_description():
    tree = judge.grow_tree(calc_scores, ROWS, explain=True, fold=1, folds=3, levels=2)
    shown = str(tree), tree.to_svg(), tree._repr_html_(), describe_dataset(load_dataset(ROWS))
    assert words_left_in(" ".join(shown)) == {"calc", "scores"}


def test_a_comparison_is_translated_and_aligned_but_keeps_its_keys():
    result = judge.compare({"甲": calc_scores}, {"一": ROWS, "二": ROWS}, folds=3, repeats=2)
    shown = str(result) + result.to_html() + result._repr_html_()
    assert words_left_in(shown) == {"label"}  # The name of an option.
    _heading, table, *_rest, last_note = str(result).split("\n\n")
    assert len(set(map(wcswidth, table.splitlines()))) == 1
    assert max(map(wcswidth, last_note.splitlines())) <= 100
    assert "一,甲,accuracy,best," in result.to_csv()
    assert "一,majority class," in result.to_csv()
