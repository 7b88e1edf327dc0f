"""Naming the mistake behind scores that a standard does not accept."""

from collections.abc import Iterator

import numpy as np

from judge.checking.experiments import false_assumption, varies
from judge.checking.probe_tables import SMALL_ROWS
from judge.checking.probes import Mask, Pairs, Probes
from judge.checking.standard import Standard
from judge.checking.target import Target
from judge.checking.wrong_formulas import formula_mistake
from judge.harness.contest import Scores
from judge.runner.runners import Runner

_COARSE_BY_ROWS = 50
"""Ties that begin in larger nodes than this have more to do with size than with rounding."""
_ROUGHLY = 0.01
_NOTICEABLE = 1e-3
"""A relative change in a score that rounding does not explain."""


def ranking_mistake(
    runner: Runner, target: Target, scores: Scores, wrong: Pairs, shown: list[int]
) -> str | None:
    standard, probes = target.ranking, target.ranking.probes
    mistake = _plain_mistake(standard, scores)
    if not mistake and target.known:
        mistake = formula_mistake(target.known, probes, scores)
    # New sessions cost as much as the check so far, so they are for where they may tell more.
    if mistake in (None, "constant", "integer_division", "one_class"):
        if assumed := false_assumption(runner, [target]):
            return assumed
        if varies(runner, probes, scores, shown):
            return "earlier_calls"
    return mistake or _special_case_mistake(standard, scores, wrong)


def _plain_mistake(standard: Standard, scores: Scores) -> str | None:
    """What can be said of any criterion, a teacher's own included."""
    better, worse = scores[standard.ranked]
    if (better < worse).all():
        return "reversed_sign"
    if (scores == scores[0]).all():
        return "constant"
    if (better == worse).all():
        return "integer_division"
    return None


def _special_case_mistake(standard: Standard, scores: Scores, wrong: Pairs) -> str | None:
    """For a submission that is no known formula: what do its wrong pairs have in common?"""
    probes = standard.probes
    if _depends_on_order(probes, scores) and not _depends_on_order(probes, standard.values):
        return "label_order"
    if _whole(scores[probes.real]) and not _whole((standard.values * probes.rows).round(6)):
        return "integer_division"
    better, worse = scores[wrong]
    if (better == worse).all() and probes.rows[wrong[0, 0]] <= _COARSE_BY_ROWS:
        return "coarse_scores"
    return next((name for name, kind in _kinds(probes) if _only_in(kind, wrong)), None)


def one_sided_mistake(scores: Scores, lost: Pairs) -> str:
    return "one_sided_wins" if scores[lost[1]].any() else "zero_for_empty"


def values_mistake(standard: Standard, scores: Scores) -> str | None:
    """For scores that are the criterion's times a factor, perhaps less something for each node."""
    probes = standard.probes
    if not np.isfinite([scores, standard.values])[:, probes.real].all():
        return None
    scores, values = np.where(probes.real, [scores, standard.values], 0)
    floor, right_floor = probes.least_in_node(scores), probes.least_in_node(values)
    best = np.where(probes.real, values - right_floor, 0).argmax()
    factor = (values - right_floor)[best] / ((scores - floor)[best] or 1)

    def fits(candidate: Scores) -> bool:
        return np.allclose(candidate[probes.real], values[probes.real], _ROUGHLY, _ROUGHLY)

    if fits(scores * factor):
        return "scaled_values"
    shifted = fits((scores - floor) * factor + right_floor) and (scores <= _ROUGHLY).all()
    return "no_parent_term" if shifted else None


def drift(probes: Probes, scores: Scores) -> list[int] | None:
    """One call, made twice, if scores creep up or down from call to call.

    However slight, that can stall a tree: only scores that repeat are taken to differ by rounding.
    """
    earlier, later = scores[probes.twins]
    rising, falling = later > earlier, later < earlier
    if (rising.any() and falling.any()) or (rising | falling).mean() < 0.5:
        return None
    moved = probes.twins[:, rising | falling].T.tolist()
    repeats = [pair for pair in moved if probes.cases[pair[0]] == probes.cases[pair[1]]]
    return min(repeats, default=None)


def _depends_on_order(probes: Probes, scores: Scores) -> bool:
    """In small nodes. Where only large ones do, the cause is a cut-off or a sample."""
    first, second = probes.twins[:, probes.rows[probes.twins[0]] <= SMALL_ROWS]
    return not np.allclose(scores[first], scores[second], rtol=_NOTICEABLE, atol=_NOTICEABLE)


def _whole(numbers: Scores) -> bool:
    return bool((numbers == numbers.round()).all())


def _only_in(kind: Mask, wrong: Pairs) -> bool:
    return bool(kind[wrong].any(axis=0).all())


def _kinds(probes: Probes) -> Iterator[tuple[str, Mask]]:
    """Kinds of split that get special treatment, the narrower before those that include them."""
    counts, sizes = probes.counts, probes.sizes
    smallest = sizes.min(axis=1, where=sizes > 0, initial=sizes.max())
    yield "two_groups_only", probes.widths > 2
    yield "equal_groups", _has_repeat(sizes)
    yield "tiny_groups", smallest == 1
    yield "even_groups", _has_repeat(counts).sum(axis=1) > 0
    yield "pure_groups", ((counts > 0).sum(axis=2) == 1).any(axis=1)
    yield "tiny_groups", smallest <= 2
    yield "lopsided_groups", smallest * 8 <= probes.rows
    yield "large_groups", probes.rows > SMALL_ROWS
    yield "tiny_groups", smallest <= 5


def _has_repeat(numbers: np.ndarray) -> Mask:
    """Whether two numbers along the last axis are equal, and not 0."""
    ordered = np.sort(numbers, axis=-1)
    return np.asarray(((np.diff(ordered) == 0) & (ordered[..., 1:] > 0)).any(axis=-1))
