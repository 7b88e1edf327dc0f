"""Every number in docs/algorithm.md. The original also prints 50.00 for its table."""

import re
from ast import literal_eval
from fractions import Fraction

import pytest

import judge
from judge.harness.plan import DEFAULT_SEED
from judge.harness.rand import Rand
from tests.oracle import scorers
from tests.support import ROOT

PAGE = (ROOT / "docs/algorithm.md").read_text(encoding="utf-8")
gini = scorers.make("gini")


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def table_rows(first_heading):
    lines = re.search(rf"\| {first_heading} \|.*?\n\n", PAGE, re.DOTALL)[0].splitlines()[2:-1]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]


def letters(rows):
    return " ".join("ABCDEF"[row] for row in rows)


@pytest.fixture
def exam(tmp_path):
    (path := tmp_path / "exam.csv").write_text(block("csv"))
    return path


def test_the_calls_and_their_scores(exam):
    calls = []
    judge.evaluate(lambda groups: calls.append(groups) or gini(groups), exam, train_on_all=True)
    shown = table_rows("Split")
    assert calls[:5] == [literal_eval(groups) for _, groups, _ in shown]
    assert list(map(gini, calls[:5])) == pytest.approx([Fraction(score) for *_, score in shown])
    for scores, (_, best, *_) in zip((calls[5:9], calls[9:]), table_rows("Rows")[1:], strict=True):
        assert list(map(gini, scores)).count(Fraction(best.split()[-1])) == 2


def test_the_draws():
    assert "  ".join(map(str, Rand(DEFAULT_SEED).take(6))) in PAGE


def test_the_tree(exam):
    assert block("text") in str(judge.grow_tree(gini, exam))


def test_the_folds_and_the_score(exam):
    result = judge.evaluate(gini, exam)
    assert [row[1:] for row in table_rows("Fold")] == [
        [
            letters(fold.test),
            letters(fold.train),
            " ".join(result.classes[label] for label in fold.predicted),
            f"{fold.accuracy:.0%}",
        ]
        for fold in result.fold_results
    ]
    assert f"**{result.precision:.2f}**" in PAGE
