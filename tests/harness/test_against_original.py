"""The first two promises: the same digits, from the same calls in the same order."""

import csv
from pathlib import Path

import pytest

import judge
from judge.support.bundled import DATASETS, SUBMISSIONS
from tests.oracle import scorers
from tests.oracle.cases import CASES_PER_STYLE, ask, cases, read_pinned
from tests.oracle.original import AVAILABLE, NEEDS, Original
from tests.oracle.random_data import STYLES


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    if not AVAILABLE:
        pytest.skip(NEEDS)
    return Original(tmp_path_factory.mktemp("original"))


@pytest.mark.parametrize("style", STYLES)
def test_the_score_and_the_calls_are_the_originals(style, tmp_path, no_diagnosis):
    pinned, path, compared = read_pinned(), tmp_path / "data.csv", 0
    for case in cases(style):
        path.write_text(case.text)
        scorer = scorers.Logged(scorers.make(case.scorer))
        result = judge.evaluate(scorer, path, case.seed, case.folds)
        assert result.verdict in ("OK", "NO_SPLIT"), (result.message, case)
        if expected := pinned[case.key]:
            assert (f"{result.precision:.2f}", result.calls, scorer.digest) == expected, case
            compared += 1
        if case.scorer in scorers.BY_COUNTS:
            in_counts = scorers.in_counts_form(scorers.make(case.scorer))
            counted = judge.evaluate(in_counts, path, case.seed, case.folds)
            assert (counted.verdict, counted.trees) == (result.verdict, result.trees), case
    assert compared >= CASES_PER_STYLE // 3


def test_the_defaults_are_the_originals():
    assert judge.evaluate(scorers.make("info_gain"), "haberman").precision == 63.71


def test_the_pinned_results_are_the_originals(original):
    assert read_pinned() == ask(original)


def test_the_reference_scores_are_the_originals(original):
    with (SUBMISSIONS / "reference_scores.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["source"] == "original"]
    assert len(rows) >= 10
    for row in rows:
        if row["dataset"] != "wdbc":  # It takes the original ten seconds.
            options = dict(option.split("=") for option in row["options"].split())
            text = (DATASETS / f"{row['dataset']}.csv").read_text()
            outcome = original.run(Path(row["submission"]).stem, text, **options)
            assert outcome.score == row["score"], row
