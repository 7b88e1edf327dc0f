"""A named mistake is really there, and earns credit only if it is the only one."""

import random
from itertools import combinations
from math import e, log, log2

import numpy as np
import pytest

from judge import evaluate
from judge.checking.check import check
from judge.checking.criteria import CRITERIA
from judge.checking.mistakes import MISTAKES
from judge.messages import Message
from tests.checking.homework import answer, mistakes_for, pasted

STYLES = [{}, {"base": e, "with_parent": False}, {"epsilon": 1e-9, "if_one_sided": -5}]
SINGLES = [(name, mistake) for name in CRITERIA for mistake in mistakes_for(name)]
# None of these hides another.
APART = [
    "reversed_sign",
    "unweighted",
    "node_denominator",
    "coarse_scores",
    "empty_group_error",
    "log_of_zero",
    "zero_one_labels",
    "large_groups",
]
DOUBLES = [
    (name, pair)
    for name in ("info_gain", "gain_ratio", "gini")
    for pair in combinations([each for each in APART if each in mistakes_for(name)], 2)
]

gain, entropy = answer("info_gain"), answer("entropy")


def named(result):
    return result.mistake, result.only_mistake


def hinted(result):
    hint = result.fault.hint
    return {name for name, mistake in MISTAKES.items() if hint and hint.find(mistake.hint.id)}


@pytest.mark.parametrize(("criterion", "mistake"), SINGLES)
def test_one_mistake_is_named_and_earns_credit(criterion, mistake):
    style = random.Random(criterion + mistake).choice(STYLES)
    result = check(answer(criterion, [mistake], **style), criterion)
    assert named(result) == (mistake.partition(":")[0], True)


@pytest.mark.parametrize(("criterion", "mistakes"), random.Random(1).sample(DOUBLES, 15))
def test_two_mistakes_earn_nothing_and_no_third_is_named(criterion, mistakes):
    result = check(answer(criterion, mistakes), criterion)
    assert result.verdict not in ("OK", "IE")
    assert not result.only_mistake
    assert hinted(result) <= set(mistakes)


@pytest.mark.parametrize(
    "mistakes",
    [
        {"reversed_sign", "unweighted"},
        {"log_of_zero", "empty_group_error", "unweighted"},
        {"zero_one_labels", "reversed_sign"},
        {"expects_arrays", "log_of_zero"},
        {"empty_group_error", "pure_groups"},
        {"empty_group_error", "tiny_groups"},
    ],
    ids=lambda ids: " ".join(sorted(ids)),
)
def test_each_of_several_mistakes_has_its_hint(mistakes):
    result = check(answer("info_gain", mistakes), "info_gain")
    assert (hinted(result), result.only_mistake) == (mistakes, False)


@pytest.mark.parametrize(
    ("nonsense", "true_of_it"),
    [
        (lambda g: 0, {"constant"}),
        (lambda g: len(g[0] + g[1]), {"constant"}),
        (lambda g: g[0][0], {"empty_group_error", "label_order"}),
        (lambda g: log2(g[0].count(1)), {"log_of_zero"}),
        (lambda g: 1 / len(g[1]), {"empty_group_error"}),
        (lambda g: len(g[0]) / sum(g[1]), set()),
        (lambda g: random.random(), {"earlier_calls"}),
        (lambda g: min(map(len, g)), set()),
        (lambda g: sum(g[0]), set()),
        (lambda g: all(len(set(group)) == 1 for group in g), set()),
        (lambda g: int(gain(g)), set()),
    ],
)
def test_nonsense_earns_nothing(nonsense, true_of_it):
    result = check(nonsense, "info_gain")
    assert (hinted(result), result.only_mistake) == (true_of_it, False)


@pytest.mark.parametrize("power", [1.8, 2.6, 3.4])
def test_a_formula_that_is_slightly_off_everywhere_has_no_hint(power):
    def tsallis(counts):
        shares = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
        return (counts.sum(axis=2) * (shares**power).sum(axis=2)).sum(axis=1)

    result = check(tsallis, "gini")
    assert (result.verdict, result.hint) == ("WA", "")


def test_a_faulty_line_for_minus_one_is_not_put_down_to_the_labels():
    def cubes_the_negatives(groups):
        return sum(g.count(1) ** 2 / len(g) + g.count(-1) ** 3 / len(g) ** 2 for g in groups if g)

    assert check(cubes_the_negatives, "gini").mistake is None


def test_a_total_that_is_never_reset():
    def keeps_adding(groups):
        totals.append(totals[-1] + scorer(groups))
        return totals[-1]

    for mistakes, credit in ([], True), (["unweighted"], False):
        totals, scorer = [0], answer("gini", mistakes)
        assert named(check(keeps_adding, "gini")) == ("earlier_calls", credit)


@pytest.mark.parametrize(
    ("mistakes", "style", "expected"),
    [
        (["unweighted:mean"], {}, ("unweighted", True)),
        (["unweighted"], {"base": e}, ("unweighted", False)),
        (["reversed_sign"], {}, ("reversed_sign", True)),
        (["reversed_sign"], {"with_parent": False}, ("reversed_sign", False)),
        (["coarse_scores"], {}, ("coarse_scores", True)),
        (["coarse_scores"], {"base": e}, ("coarse_scores", False)),
        (["empty_group_error"], {"base": e}, ("empty_group_error", False)),
        ([], {"base": e}, ("scaled_values", True)),
        ([], {"with_parent": False}, ("no_parent_term", True)),
        ([], {"base": e, "with_parent": False}, ("no_parent_term", False)),
    ],
)
def test_where_values_are_asked_for_other_units_are_a_mistake_too(mistakes, style, expected):
    assert (
        named(check(answer("info_gain", mistakes, **style), "info_gain", values=True)) == expected
    )


def test_another_criterion_earns_credit_only_if_it_is_a_right_one():
    assert named(check(answer("gini"), "info_gain")) == ("other_criterion", True)
    assert named(check(answer("gini", ["reversed_sign"]), "info_gain")) == (
        "other_criterion",
        False,
    )


def test_two_classes_and_two_groups_earn_credit_only_if_right_with_two():
    for mistakes, credit in ([], True), (["unweighted"], False):
        scorer = answer("info_gain", [*mistakes, "zero_one_labels"])
        assert named(check(scorer, "info_gain", classes=3)) == ("two_classes_only", credit)

        def first_two(groups, mistakes=mistakes):
            left, right = groups
            return answer("gini", mistakes)([left, right])

        assert named(check(first_two, "gini", groups=3)) == ("two_groups_only", credit)


def mean_as_share(groups):
    shares = [(len(g), np.mean(g)) for g in groups if g and np.mean(g) not in (0, 1)]
    return sum(size * (p * log(p) + (1 - p) * log(1 - p)) for size, p in shares)


def with_bincount(groups):
    return sum((np.bincount(g, minlength=1) ** 2).sum() / len(g) for g in groups)


def with_masks(groups):
    return sum(len(y[y == c]) ** 2 / len(y) for y in groups for c in np.unique(y))


def naive_counts(counts):
    shares = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
    with np.errstate(all="ignore"):
        return (counts * np.log2(shares)).sum(axis=(1, 2))


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (mean_as_share, "zero_one_labels"),
        (with_bincount, "zero_one_labels"),
        (with_masks, "expects_arrays"),
        (naive_counts, "log_of_zero"),
        (answer("gini", ["empty_group_error"]), "empty_group_error"),
        (answer("info_gain", ["log_of_zero", "empty_group_error"]), "log_of_zero"),
        (answer("gini", ["reversed_sign"]), "reversed_sign"),
        (answer("info_gain", ["unweighted:mean"]), "unweighted"),
        (answer("gini", ["zero_for_empty"]), "zero_for_empty"),
    ],
)
def test_a_run_and_a_check_name_the_same_cause(function, mistake, recwarn):
    ran, checked = evaluate(function, "haberman"), check(function)
    assert not recwarn.list  # The check tries other input, such as text, which numpy warns of.
    assert ran.mistake == checked.mistake == mistake
    assert ran.hint == checked.hint


def test_a_criterion_of_ones_own_gets_the_hints_that_need_no_formula():
    def root(groups):
        return -sum((g.count(1) * g.count(-1)) ** 0.5 for g in groups)

    assert evaluate(lambda g: root(g) + 0 / len(g[1]), "haberman").mistake == "empty_group_error"
    assert evaluate(lambda g: root(g) if all(g) else 0, "haberman").mistake == "zero_for_empty"
    assert evaluate(lambda g: -root(g), "haberman").mistake == "reversed_sign"


def test_hints_for_the_counts_form_speak_of_arrays():
    result = check(naive_counts)
    assert result.fault.hint.id == "mistakes.log_of_zero_counts"
    assert np.isnan(pasted(result.example, naive_counts)).all()


def over_the_number_of_groups(groups):
    return -sum(len(g) / len(groups) * entropy(g) for g in groups if g)


def last_group_rounded(groups):
    last = [group for group in groups if group][-1]
    return -round(len(last) / sum(map(len, groups)) * answer("gini_impurity")(last), 3)


def split_information_of_mixed_groups(groups):
    shares = [len(g) / sum(map(len, groups)) for g in groups if len(set(g)) > 1]
    bits = -sum(share * log2(share) for share in shares)
    return gain(groups) / bits if bits else 9 * all(groups)


def nan_on_pure_groups(groups):
    return answer("gini")(groups) if all(len(set(g)) != 1 for g in groups) else float("nan")


@pytest.mark.parametrize(
    ("function", "criterion", "groups", "true_of_it", "credit"),
    [
        (answer("gini", ["whole_impurity"]), "gini", 2, {"whole_impurity"}, False),
        (over_the_number_of_groups, "info_gain", 3, {"wrong_total"}, True),
        (lambda g: -over_the_number_of_groups(g), "info_gain", 3, {"reversed_sign"}, False),
        (last_group_rounded, "gini", 2, {"one_group"}, True),
        (split_information_of_mixed_groups, "gain_ratio", 2, {"wrong_denominator"}, True),
        (nan_on_pure_groups, "gini", 2, {"pure_groups"}, True),
    ],
)
def test_only_what_is_true_is_hinted(function, criterion, groups, true_of_it, credit):
    result = check(function, criterion, groups=groups)
    assert (hinted(result), result.only_mistake) == (true_of_it, credit)


@pytest.mark.parametrize(
    ("criterion", "function", "expected"),
    [
        ("gain_ratio", lambda g: gain(g) / max(map(len, g)), ("wrong_denominator", True)),
        ("gain_ratio", lambda g: gain(g) - 1 / max(map(len, g)), (None, False)),
        ("info_gain", lambda g: min(gain(g), 0.5), ("coarse_scores", True)),
        ("info_gain", lambda g: int(100 * gain(g)), ("integer_division", True)),
        ("info_gain", lambda g: gain(g) if len(g[0] + g[1]) > 5 else 0, ("tiny_groups", True)),
        ("info_gain", lambda g: gain(g) if len(g[0] + g[1]) < 2000 else 0, ("large_groups", True)),
    ],
)
def test_mistakes_that_are_no_fixed_formula(criterion, function, expected):
    assert named(check(function, criterion)) == expected


def test_finding_the_cause_has_a_limit_of_its_own(monkeypatch):
    monkeypatch.setattr("judge.checking.calls._RERUN_CPU_SECONDS", 0)
    result = check(answer("gini", ["empty_group_error"]), "gini")
    assert (result.verdict, *named(result)) == ("RE", None, False)


def test_one_group_in_place_of_the_other_is_one_mistake():
    result = check(lambda g: -sum(len(group) * entropy(g[0]) for group in g if g[0]), "info_gain")
    assert (hinted(result), result.only_mistake) == ({"one_group"}, True)


def test_hints_say_only_what_concerns_this_answer():
    for criterion in ("info_gain", "gain_ratio"):
        hint = check(answer(criterion, ["empty_group_error"])).fault.hint
        assert bool(hint.find("check.zero_divisor")) == (criterion == "gain_ratio")
    actual, asked = CRITERIA["gini"], CRITERIA["info_gain"]
    hint = check(answer("gini", ["reversed_sign"]), "info_gain").fault.hint
    computes = Message("check.computes", actual=actual.title, asked=asked.title)
    assert hint.find("check.computes") == computes
    assert hint.find(asked.formula.id) and hint.find("mistakes.reversed_sign")


@pytest.mark.parametrize(("body", "prints"), [("print(0.5)", True), ("0.5  # print(0.5)", False)])
def test_printing_is_not_returning(tmp_path, body, prints):
    (path := tmp_path / "a.py").write_text(f"def calc_score(groups):\n    {body}\n")
    assert bool(check(path).fault.hint.find("check.print_hint")) == prints


def test_a_few_probes_that_fit_every_criterion_earn_no_credit():
    """With so many classes and groups, nearly every probe has two equal counts."""

    def cubes(groups):
        return sum(g.count(label) ** 3 / len(g) ** 2 for g in groups for label in set(g))

    result = check(cubes, "info_gain", classes=20, groups=20)
    assert result.mistake != "even_groups" and not result.only_mistake


def test_a_failure_that_two_classes_have_too_is_not_put_down_to_their_number():
    def bits(labels):
        return -sum(labels.count(c) * log2(labels.count(c) / len(labels)) for c in {*labels, 1})

    def log_of_zero(groups):
        return bits([label for group in groups for label in group]) - sum(bits(g) for g in groups)

    result = check(log_of_zero, "info_gain", classes=20, groups=20)
    assert result.verdict == "RE" and result.mistake != "two_classes_only"
