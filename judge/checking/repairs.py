"""The mistakes that a submission's scores give away, with no need to run it again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from judge.checking.answer import Answer, Repair, Repairs, beyond_repair, mentions
from judge.checking.criteria import TOLERANCE
from judge.checking.fit import Fit
from judge.checking.formulas import formula_of, wrong_formulas_of
from judge.checking.probes import SMALL_ROWS, Mask, Probes
from judge.checking.requirement import best_factor, known_names, known_requirement
from judge.harness.scorer import Scores

CLOSE = 0.004
"""The largest error of a fit that still shows which wrong formula was written."""
_EXACT = 0.0005
"""The largest that shows the right formula. Rounding to four places stays below it."""
_FAR_CLOSER = 10
"""How many times better than the right formula a wrong one must fit."""
_CONFINED = 50
"""How many times better the fit must get when a kind of probe is set aside, to blame that kind."""
_MOSTLY = 8
"""Pairs in one order for each pair in the other."""
_COARSEST_STEP = 0.1
"""Scores this near the values are those values, rounded."""


def another_criterion_or_sign(answer: Answer) -> Repairs:
    for mistakes, held in _as_each_criterion(answer):
        if mistakes and held.has_shape:
            yield Repair(mistakes, held)
            return
        if held.rescored(-answer.scores).has_shape or _is_purity(held):
            for scores in _reversals(held):
                yield Repair((*mistakes, "reversed_sign"), held.rescored(scores))
            return


def _as_each_criterion(answer: Answer) -> Repairs:
    """The answer as it is, and then held to each other known criterion in turn."""
    yield Repair((), answer)
    asked = answer.requirement.known
    for name in known_names(answer.probes):
        if name != asked:
            undivided = (asked, name) == ("gain_ratio", "info_gain")
            mistake = "wrong_denominator" if undivided else "other_criterion"
            yield Repair((mistake,), replace(answer, require=partial(known_requirement, name)))


def _is_purity(answer: Answer) -> bool:
    return answer.requirement.is_impurity and answer.rescored(1 - answer.scores).passes


def _reversals(answer: Answer) -> Iterator[Scores]:
    scores, known = answer.scores, answer.requirement.known
    if _is_purity(answer):
        yield 1 - scores
        return
    yield -scores
    yield np.where(answer.probes.real, -scores, scores)  # A special case may be right as it is.
    if known == "gain_ratio":  # The fraction is upside down.
        yield np.where(answer.probes.real, 1 / scores, scores)
    if known and answer.needs_values:  # The groups' term is added to the node's.
        yield 2 * formula_of(known, answer.probes).node_term - scores


def wrong_formula(answer: Answer, one_class: bool) -> Repairs:
    probes, scores = answer.probes, answer.scores
    for before, held in _as_each_criterion(answer):
        if not (known := held.requirement.known):
            continue
        right, repairs = held.requirement.ranking.values, []
        allowed = np.fmin(CLOSE, Fit(probes, right, scores).error / _FAR_CLOSER)
        for mistake, values in wrong_formulas_of(known, probes):
            if (mistake == "one_class") != one_class:
                continue
            if mistake == "integer_division" and (before or not _cuts_fractions(answer)):
                continue
            if (fit := Fit(probes, values, scores)).error <= allowed:
                repaired = held.rescored(fit.with_formula(right))
                repairs.append(_upright((*before, mistake), repaired, fit))
        if repairs:
            yield from repairs
            return


def _upright(mistakes: tuple[str, ...], answer: Answer, fit: Fit) -> Repair:
    """A reversed sign often comes on top of another mistake."""
    if not fit.is_reversed:
        return Repair(mistakes, answer)
    scores = np.where(answer.probes.real, -answer.scores, np.nan)
    return Repair((*mistakes, "reversed_sign"), answer.rescored(scores))


def needless_ties(answer: Answer) -> Repairs:
    """Nothing is the wrong way round, and a third of the pairs are told apart, which shows that it
    is this formula. The repair lets the criterion break the ties."""
    probes, scores, ranking = answer.probes, answer.scores, answer.requirement.ranking
    better, worse = scores.take(ranking.pairs)
    if not better.size or (better < worse).any() or np.mean(better > worse) < 1 / 3:
        return
    gaps = np.diff(np.unique(scores[np.isfinite(scores)]))
    step = gaps[gaps > 1e-9 * gaps.sum()].min(initial=1)  # Smaller gaps are floating-point noise.
    finer = scores + np.arctan(ranking.values) * step / 4
    exact = answer.requirement.exact.values
    if not (np.abs(scores - exact)[probes.real] > _COARSEST_STEP).any():
        finer = np.where(np.isnan(scores), np.nan, exact)
    # A one-sided split that wins by one step may have been rounded up.
    one_sided = np.where(scores > probes.least_in_node(scores) + 1.5 * step, scores, np.nan)
    mistake = "integer_division" if _is_whole(answer) else "coarse_scores"
    yield Repair((mistake,), answer.rescored(np.where(probes.real, finer, one_sided)))


def special_case(answer: Answer) -> Repairs:
    """Its errors lie in one kind of probe. A formula that is a little off everywhere has a worst
    kind too, so on the rest it must follow the criterion far more closely."""
    for before, held in _as_each_criterion(answer):
        values, probes = held.requirement.ranking.values, answer.probes
        error = np.nan_to_num(Fit(probes, values, answer.scores).error, nan=np.inf)
        kinds = list(kinds_of_probe(probes))
        if not answer.scores[probes.has_empty_group].any():
            kinds.insert(0, ("zero_for_empty", probes.has_empty_group))
        for mistake, kind in kinds:
            rest = held.without(kind)
            fit = Fit(probes, values, rest.scores)
            if fit.error <= min(_EXACT, error / _CONFINED):
                repair = _upright((*before, mistake), rest, fit)
                if repair.answer.has_shape and (not answer.has_shape or repair.answer.passes):
                    yield repair
                    return


@cache
def kinds_of_probe(probes: Probes) -> list[tuple[str, Mask]]:
    """Kinds of probe that code treats specially, the narrower before those that include them."""
    counts, sizes, rows = probes.counts, probes.sizes, probes.rows
    smallest = sizes.min(axis=1, where=sizes > 0, initial=sizes.max())
    kinds = [
        ("two_groups_only", probes.widths > 2),
        ("tiny_groups", smallest <= 2),
        ("even_groups", (_has_repeat(counts).sum(axis=1) > 0) | _has_repeat(counts.sum(axis=1))),
        ("pure_groups", ((counts > 0).sum(axis=2) == 1).any(axis=1)),
        ("equal_groups", _has_repeat(sizes)),
        ("pure_groups", probes.lacks_a_class),
        ("lopsided_groups", smallest * 8 <= rows),
        ("large_groups", rows > SMALL_ROWS),
        ("tiny_groups", smallest <= 5),
        ("lopsided_groups", smallest * 4 <= rows),
        ("tiny_groups", smallest <= 10),
    ]
    return [(mistake, kind) for mistake, kind in kinds if kind.any()]


def _has_repeat(numbers: np.ndarray) -> Mask:
    """Whether two numbers along the last axis are equal, and not 0."""
    ordered = np.sort(numbers, axis=-1)
    return np.asarray(((np.diff(ordered) == 0) & (ordered[..., 1:] > 0)).any(axis=-1))


def another_denominator(answer: Answer) -> Repairs:
    """Gain ratio, with some other function of the groups' sizes under the gain."""
    if answer.requirement.known != "gain_ratio":
        return
    probes, gain = answer.probes, formula_of("info_gain", answer.probes).values
    used = probes.real & (gain > TOLERANCE) & ~np.isnan(answer.scores)
    sizes = np.unique(probes.sizes[used], axis=0, return_inverse=True)[1].ravel()
    scores, gain = answer.scores[used], gain[used]
    factor = (np.bincount(sizes, scores * gain) / np.bincount(sizes, gain * gain))[sizes]
    if (factor > 0).all() and np.allclose(scores / factor, gain, rtol=0, atol=TOLERANCE):
        repaired = np.where(probes.real, np.nan, answer.scores)
        repaired[used] = answer.requirement.ranking.values[used] * (scores / factor / gain)
        yield Repair(("wrong_denominator",), answer.rescored(repaired))


def whole_weights(answer: Answer) -> Repairs:
    """Weights cut to whole numbers are 0, so all real splits tie. But a one-sided split has the
    weight 1, and so it shows the impurity."""
    probes, scores, known = answer.probes, answer.scores, answer.requirement.known
    if not known or known == "gain_ratio" or not _cuts_fractions(answer):
        return
    formula = formula_of(known, probes)
    impurities = np.where(probes.real, np.nan, probes.least_in_node(scores) - scores)
    factor = best_factor(impurities, formula.node_term)
    if factor > 0 and not (np.abs(impurities / factor - formula.node_term) > TOLERANCE).any():
        remainders = factor * (formula.node_term - formula.values)
        repaired = np.where(probes.real, scores - remainders, scores)
        yield Repair(("integer_division",), answer.rescored(repaired))


def _cuts_fractions(answer: Answer) -> bool:
    """What integer division leaves of a formula is so crude that a guess can give the same scores,
    such as 1 for a mixed group and 0 for a pure one. So the code must bear it out."""
    in_cpp, in_python = rb"[\w)\]]\s*/[^/*]", rb"[^:]//|\bint\(|int\d*[\"']?\)|floor|_like\("
    return mentions(answer.runner, in_cpp if answer.signature.is_cpp else in_python)


def constant(answer: Answer) -> Repairs:
    yield beyond_repair("constant", answer)


def is_constant(answer: Answer) -> bool:
    real = np.where(answer.probes.real, answer.scores, np.nan)
    return alike(real, answer.probes.least_in_node(answer.scores), rtol=1e-12)


def plain_facts(answer: Answer) -> Repairs:
    """What can be said of a formula that the judge does not know. None of it earns credit."""
    probes, scores, ranking = answer.probes, answer.scores, answer.requirement.ranking
    real = np.where(probes.real, scores, np.nan)
    better, worse = scores.take(ranking.pairs)
    agrees, disagrees = np.count_nonzero(better > worse), np.count_nonzero(better < worse)
    reordered = probes.reordered[:, probes.rows[probes.reordered[0]] <= SMALL_ROWS]

    if _is_whole(answer) and answer.without(probes.rows < 1000).has_shape:
        yield beyond_repair("integer_division", answer)
    elif disagrees > _MOSTLY * agrees and _prefers_useless_splits(probes, scores):
        yield beyond_repair("reversed_sign", answer)
    elif not alike(*scores[reordered]) and alike(*ranking.values[reordered]):
        yield beyond_repair("label_order", answer)
    elif agrees > _MOSTLY * disagrees and np.nanmax(real) <= 0 and not scores[~probes.real].any():
        yield beyond_repair("zero_for_empty", answer)


def _is_whole(answer: Answer) -> bool:
    """Whether its scores are whole numbers, where a count of rows would not be a right answer."""
    counts_rows = answer.requirement.known == "misclassification"
    return not counts_rows and not np.nan_to_num(answer.scores[answer.probes.real] % 1).any()


def _prefers_useless_splits(probes: Probes, scores: Scores) -> bool:
    """Whether every split that separates the classes loses to each one that gains nothing."""
    gain = formula_of("info_gain", probes)
    perfect, useless = np.isclose(gain.values, gain.node_term), np.isclose(gain.values, 0)
    better, worse = probes.pairs
    pairs = probes.pairs[:, perfect[better] & (useless & probes.real)[worse]]
    return bool(np.less(*scores[pairs]).any() and not np.greater_equal(*scores[pairs]).any())


def one_sided_splits(answer: Answer) -> Repairs:
    scores, real = answer.scores, answer.probes.real
    # Beside gains, 0 is what the formula itself gives a one-sided split.
    is_special = not scores[answer.lost[1]].any() and np.nanmedian(scores[real]) < 0
    yield Repair(("zero_for_empty" if is_special else "one_sided_wins",), answer.without(~real))


def wrong_units(answer: Answer) -> Repairs:
    """Its values may lack the node's term, be off by a factor, or both."""
    answer, requirement = answer.without(~answer.probes.real), answer.requirement
    terms: list[tuple[tuple[str, ...], Scores | int]] = [((), 0)]
    if requirement.known and not requirement.is_impurity:
        terms.append((("no_parent_term",), formula_of(requirement.known, answer.probes).node_term))
    for missing, term in terms:
        factor = best_factor(answer.scores, requirement.exact.values - term)
        for scaled, by in [((), 1.0), (("scaled_values",), factor)]:
            if (repaired := answer.rescored(answer.scores / by + term)).passes:
                yield Repair(missing + scaled, repaired)
                return


def is_recognised(answer: Answer) -> bool:
    """Whether it is a formula that the judge knows, right or wrong."""
    if answer.has_shape or not answer.runs or is_constant(answer):
        return answer.has_shape
    finders = (
        another_criterion_or_sign,
        partial(wrong_formula, one_class=False),
        needless_ties,
        special_case,
    )
    return any(any(find(answer)) for find in finders)


def alike(one: Scores, other: Scores, rtol: float = 1e-5) -> bool:
    """Apart from rounding, and from what is set aside."""
    largest = np.abs(one).max(where=np.isfinite(one), initial=0)
    close = np.isclose(one, other, rtol=rtol, atol=rtol * min(1, largest) + 1e-14)
    return bool((close | np.isnan(one) | np.isnan(other)).all())
