"""Each claim that a handout makes of a check, held against that check."""

from math import log

import pytest

from judge.checking.check import check
from judge.checking.criteria import CRITERIA
from judge.course.assignment import read_assignment
from judge.course.assignment.worked_examples import examples_of
from judge.course.authoring import texts
from tests.checking.homework import answer
from tests.course.kit import write

OWN = (
    "def calc_score(groups):\n    return -sum((g.count(1) * g.count(-1)) ** 0.5 for g in groups)\n"
)


def function_in(code, name="calc_score"):
    exec(code, names := {})
    return names[name]


def assignment_for(folder, criterion, values=False, any_base=False):
    options = f"values = {values}\nany_base = {any_base}".lower()
    test = f'[[test]]\ncriterion = "{criterion}"\n{options}\npoints = 1'
    write(folder, {"assignment.toml": f'format = 1\ntitle = "A"\n{test}', "own.py": OWN})
    return read_assignment(folder)


@pytest.mark.parametrize(("values", "any_base"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("name", ["info_gain", "gain_ratio", "entropy", "gini_impurity", "own.py"])
def test_an_answer_passes_just_where_the_handout_says(tmp_path, name, values, any_base):
    assignment = assignment_for(tmp_path, name, values, any_base)
    [test] = assignment.tests
    asks = texts.asks(test)
    assert str(asks) in texts.rules_text(assignment)
    right = answer(name) if name in CRITERIA else function_in(OWN)

    def passes(change):
        options = {"values": values, "any_base": any_base}
        return bool(check(lambda x: change(right(x), x), test.spec.criterion, **options))

    within = asks.find("terms.values_within")
    needs_values, bases = within or asks.find("terms.values"), asks.find("terms.bases")
    assert bool(asks.find("terms.ranks")) != bool(needs_values)
    assert passes(lambda score, x: score)
    assert not passes(lambda score, x: -score)
    assert passes(lambda score, x: 100 * score) == bool(asks.find("terms.any_units"))
    for text, base in {"e": 2.718281828, "10": 10, "3": 3}.items():
        is_allowed = not needs_values or bool(bases and text in bases.args["bases"])
        assert passes(lambda score, x, base=base: score * log(2, base)) == is_allowed
    if within:
        tolerance = within.args["tolerance"]
        assert passes(lambda score, x: score + 0.9 * tolerance)
        assert not passes(lambda score, x: score + 1.1 * tolerance)
    if not test.function.takes_labels:
        assert asks.find("terms.one_sided")
        assert not passes(lambda score, groups: score if all(groups) else 9)


@pytest.mark.parametrize("name", CRITERIA)
def test_a_record_gives_a_solution_and_examples_that_agree_with_the_check(tmp_path, name):
    solution = function_in(texts.solution_text(list(CRITERIA.values())), name)
    assert check(solution, name, values=True, classes=3, groups=3)
    [examples] = examples_of(assignment_for(tmp_path, name)).values()
    for example in examples:
        value = eval(example.code, {name: solution, "calc_score": solution})
        assert value == pytest.approx(example.expected.data)
