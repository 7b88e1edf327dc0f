"""The first two promises: the same digits, from the same calls in the same order."""

import csv
import random
from pathlib import Path

import pytest

import judge
from judge.support.bundled import DATASETS, SUBMISSIONS
from tests.oracle import scorers
from tests.oracle.original import Original
from tests.oracle.random_data import STYLES, random_dataset

pytestmark = pytest.mark.xdist_group("original")

DATASETS_PER_STYLE = 56


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return Original(tmp_path_factory.mktemp("original"))


@pytest.mark.parametrize("style", STYLES)
def test_random_datasets(original, style, tmp_path):
    rng, path, compared = random.Random(style), tmp_path / "data.csv", 0
    for case in range(DATASETS_PER_STYLE):
        path.write_text(text := random_dataset(style, rng))
        name = scorers.NAMES[case % len(scorers.NAMES)]
        plan = {
            "seed": rng.choice([19260817, 0, rng.getrandbits(32)]),
            "folds": rng.choice([10, 3]),
        }
        expected = original.run(name, text, **plan, max_calls=30_000)

        result = judge.evaluate(scorer := scorers.Logged(scorers.make(name)), path, **plan)
        assert result.verdict in ("OK", "NO_SPLIT"), (result.message, text)
        if expected:
            assert (f"{result.precision:.2f}", result.calls, scorer.digest) == expected, (
                name,
                text,
            )
            compared += 1
        if name in scorers.BY_COUNTS:
            counted = judge.evaluate(scorers.in_counts_form(scorers.make(name)), path, **plan)
            assert (counted.verdict, counted.trees) == (result.verdict, result.trees), (name, text)
    assert compared >= DATASETS_PER_STYLE // 3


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
