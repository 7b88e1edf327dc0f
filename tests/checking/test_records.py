"""A criterion or a mistake takes one record, and everything else follows from it."""

import runpy
from math import sqrt

import numpy as np

from judge.checking import find_mistakes
from judge.checking.check import check
from judge.checking.criteria import CRITERIA, Criterion, Impurity
from judge.checking.mistakes import MISTAKES, Mistake
from judge.language.sentences import ENGLISH_FOLDER, entries_of
from judge.messages import Message
from judge.submission.read import built_in_names
from tests.checking.homework import answer
from tests.support import ROOT, judge


def root(labels):
    return sum(sqrt(labels.count(c) / len(labels)) for c in set(labels)) - 1 if labels else 0


def test_a_new_criterion_gets_a_solution_a_handout_and_hints(monkeypatch, tmp_path):
    impurity = Impurity(lambda p: (p**0.5).sum(axis=-1) - 1, "sum(map(math.sqrt, shares)) - 1")
    record = Criterion("root", Message.literal("root gain"), Message.literal("Σ √p − 1"), impurity)
    monkeypatch.setitem(CRITERIA, "root", record)

    assert judge("new", tmp_path, "--criterion", "root").returncode == 0
    # By hand: the node has 2 × √0.5 − 1, and pure groups have 0.
    assert "| `[[1, 1], [-1, -1]]` | 0.4142 |" in (tmp_path / "student/handout.md").read_text()
    solution = runpy.run_path(str(tmp_path / "solution.py"))["calc_score"]
    assert check(solution, values=True).matches == "root"
    assert check(lambda groups: -sum(map(root, groups)), "root").mistake == "unweighted"
    assert check(solution, "gini").mistake == "other_criterion"


def test_a_new_mistake_is_found_and_earns_credit(monkeypatch):
    def squared(right):
        return right.with_remainders([(right.weights**2 * right.group_terms).sum(axis=1)])

    def scorer(groups):
        rows, entropy = sum(map(len, groups)), answer("entropy")
        return -sum((len(group) / rows) ** 2 * entropy(group) for group in groups if group)

    assert check(scorer, "info_gain").mistake is None
    monkeypatch.setitem(MISTAKES, "squared_weights", Mistake("squared_weights", squared))
    monkeypatch.setattr(find_mistakes, "_wrong_values", find_mistakes._wrong_values.__wrapped__)
    result = check(scorer, "info_gain")
    assert (result.mistake, result.only_mistake) == ("squared_weights", True)


def test_every_impurity_takes_the_counts_that_a_wrong_formula_gives_it():
    """Otherwise that formula has a value only for pure groups, and fits almost any answer."""
    for name, criterion in CRITERIA.items():
        assert np.isfinite(criterion.impurity.of_shares(np.array([[0, 1], [2, 5.0]]))).all(), name


def test_every_shipped_criterion_has_a_counts_form():
    """The estimator runs that form."""
    counted = {path.stem for path in (ROOT / "submissions/counts").glob("*.py")}
    assert set(built_in_names()) == counted


def test_the_records_and_their_english_match():
    wanted = set()
    for mistake in MISTAKES.values():
        hints = [mistake.hint_in([style]) for style in mistake.reworded]
        wanted |= {message.id for message in (mistake.title, mistake.hint, *hints)}
    assert wanted == {f"mistakes.{name}" for name in entries_of(ENGLISH_FOLDER / "mistakes.toml")}


def test_the_manual_lists_every_mistake():
    manual = (ROOT / "docs/check.md").read_text(encoding="utf-8")
    for name, mistake in MISTAKES.items():
        assert f"| `{name}` | {mistake.title} |" in manual
