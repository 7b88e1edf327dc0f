"""Naming an answer's mistakes, for a check and for a failed run alike.

Every mistake has a repair: it changes what the submission is given, changes its scores, or sets
some probes aside. A repair is offered only where there is evidence for its mistake. The repaired
answer is then checked again, and a mistake is the only one if its repair alone makes it pass.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from judge.checking.answer import Answer
from judge.checking.fit import CLOSE, Fit
from judge.checking.formulas import Formula
from judge.checking.mistakes import MISTAKES, Clue
from judge.checking.probes import Mask
from judge.checking.rerun_finders import leaves_bounds
from judge.harness.scorer import Scores
from judge.verdicts import Verdict

_MOST_MISTAKES = 3
"""With more, nonsense too could be explained."""
_EXACT = 0.0005
"""The largest error of a fit that shows the right formula. Rounding to four places is less."""
_FAR_CLOSER = 10
"""How many times better than the right formula a wrong one must fit."""
_CLOSER_WITHOUT_KIND = 50
"""How many times better the fit must get when a kind of probe is set aside, to blame that kind."""


class Repair(NamedTuple):
    mistakes: tuple[str, ...]
    answer: Answer
    """With them set right."""


Repairs = Iterator[Repair]
Search = Callable[[Answer], Repairs]


def diagnose(answer: Answer, most: int = _MOST_MISTAKES) -> Repair:
    """The mistakes for which there is evidence, and the answer with them set right."""
    if answer.passes or most <= 0:
        return Repair((), answer)
    found = []
    for search in _searches(answer):
        for mistakes, repaired in search(answer):
            if len(mistakes) > most:
                continue
            is_unproven = repaired.fault and Clue.LABELS in MISTAKES[mistakes[0]].finders
            others, repaired = diagnose(repaired, most - len(mistakes))
            if repaired.fault or (is_unproven and not _is_recognised(repaired)):
                continue  # The cause of a failure is verified only by the scores that follow.
            found.append(Repair(tuple(dict.fromkeys(mistakes + others)), repaired))
            if repaired.passes and len(found[-1].mistakes) == 1:
                return found[-1]
        if found:  # Of several ways to explain it, a whole one is best, and then a short one.
            return min(found, key=lambda each: (not each.answer.passes, len(each.mistakes)))
    return Repair((), answer)


def with_bounds_checked(answer: Answer, repair: Repair) -> Repair:
    """A bad index in C++ can look like any mistake, so one that outlasts the repair is named
    instead. Finding it takes seconds, which are spared where the scores say enough."""
    repaired = repair.answer
    if answer.fault:
        is_suspect = answer.fault.verdict in (Verdict.RE, Verdict.BAD_SCORE)
    else:
        is_formula = repaired.is_rescored and "earlier_calls" not in repair.mistakes
        is_explained = answer.passes or (repaired.passes and is_formula)
        is_suspect = not (is_explained or answer.is_constant)
    if is_suspect and leaves_bounds(repaired):
        return Repair(("bad_index",), repaired.beyond_repair())
    return repair


def _searches(answer: Answer) -> list[Search]:
    """For the answer's first fault, the best evidence first. Once one finds something, it ends."""
    if answer.fault:
        return [_named_failure if answer.fault.mistake else _failure_causes]
    if not answer.runs:
        return []
    if not answer.has_shape and answer.is_constant:
        return [_by(Clue.STATE), _other_input, _by(Clue.CONSTANT), _facts]
    if not answer.has_shape:
        known = [_criterion_or_sign, _wrong_formula, _special_case, _by(Clue.PATTERN)]
        mimicked = partial(_wrong_formula, is_mimicked=True)
        return [_by(Clue.UNSTEADY), *known, _by(Clue.STATE), _other_input, mimicked, _facts]
    if answer.drifting.size:
        return [_by(Clue.DRIFT)]
    return [_by(Clue.ONE_SIDED)] if answer.lost.size else [_by(Clue.UNITS), _special_case]


def _by(*clues: Clue) -> Search:
    return lambda answer: (
        Repair((mistake.id,), repaired)
        for mistake in MISTAKES.values()
        for clue, find in mistake.finders.items()
        if clue in clues
        for repaired in find(answer)
    )


def _facts(answer: Answer) -> Repairs:
    true = (mistake for mistake in MISTAKES.values() if mistake.fact(answer))
    if mistake := next(true, None):
        yield Repair((mistake.id,), answer.beyond_repair())


def _named_failure(answer: Answer) -> Repairs:
    assert answer.fault and answer.fault.mistake
    mistake = MISTAKES[answer.fault.mistake]
    find = mistake.finders.get(Clue.NAMED, lambda answer: ())
    return (Repair((mistake.id,), each) for each in (*find(answer), answer.beyond_repair()))


def _failure_causes(answer: Answer) -> Repairs:
    for repair in _ways_round_a_failure(answer):
        if repair.answer.runs or (repair.answer.fault and not repair.answer.fails_as(answer)):
            yield repair


def _ways_round_a_failure(answer: Answer) -> Repairs:
    assert answer.fault
    yield from _by(Clue.FAILURE)(answer)
    if answer.fault.verdict in (Verdict.TLE, Verdict.MLE):
        return  # Each further try could take seconds.
    yield from _by(Clue.INPUT)(answer)
    for repair in _by(Clue.LABELS)(answer):
        if repair.answer.fault or _is_recognised(repair.answer):
            yield repair
    for mistake, kind in _kinds(answer):
        if answer.tries(kind) and _is_recognised(repaired := answer.without_kind(kind)):
            yield Repair((mistake,), repaired)
            return


def _other_input(answer: Answer) -> Repairs:
    if not answer.is_rescored:
        repairs = _by(Clue.INPUT, Clue.LABELS)(answer)
        yield from (repair for repair in repairs if _is_recognised(repair.answer))


def _is_recognised(answer: Answer) -> bool:
    """Whether it is a formula that the judge knows, right or wrong."""
    if answer.has_shape or not answer.runs or answer.is_constant:
        return answer.has_shape
    searches = _criterion_or_sign, _wrong_formula, _by(Clue.PATTERN), _special_case
    return any(any(search(answer)) for search in searches)


def _as_each_criterion(answer: Answer) -> Repairs:
    """The answer as it is, and then held to each other known criterion in turn."""
    yield Repair((), answer)
    yield from _by(Clue.CRITERION)(answer)


def _criterion_or_sign(answer: Answer) -> Repairs:
    for before, held in _as_each_criterion(answer):
        repairs = [Repair((), held)] if held.has_shape else list(_by(Clue.SIGN)(held))
        if repairs:
            yield from (Repair(before + mistakes, repaired) for mistakes, repaired in repairs)
            return


def _wrong_formula(answer: Answer, is_mimicked: bool = False) -> Repairs:
    probes, scores = answer.probes, answer.scores
    for before, held in _as_each_criterion(answer):
        if not (right := held.formula):
            continue
        allowed = np.fmin(CLOSE, Fit(probes, right.values, scores).error / _FAR_CLOSER)
        repairs = [
            Repair((*before, mistake), held.rescored(fit.with_formula(right.values)))
            for mistake, values in _wrong_values(right, is_mimicked)
            if (fit := Fit(probes, values, scores)).error <= allowed
        ]
        if repairs:
            yield from repairs
            return


@cache
def _wrong_values(right: Formula, is_mimicked: bool) -> list[tuple[str, Scores]]:
    mistakes = [each for each in MISTAKES.values() if each.is_mimicked == is_mimicked]
    return [(mistake.id, values) for mistake in mistakes for values in mistake.formulas(right)]


def _special_case(answer: Answer) -> Repairs:
    """Its errors lie in one kind of probe. A formula that is a little off everywhere has a worst
    kind too, so on the rest it must follow the criterion far more closely."""
    for before, held in _as_each_criterion(answer):
        values, probes = held.requirement.ranking.values, answer.probes
        error = np.nan_to_num(Fit(probes, values, answer.scores).error, nan=np.inf)
        for mistake, kind in _kinds(held):
            rest = held.without(kind)
            fit = Fit(probes, values, rest.scores)
            # On nodes of one size, a formula with a wrong divisor fits too.
            is_varied = np.unique(probes.rows[~np.isnan(rest.real_scores)]).size > 1
            if is_varied and fit.error <= min(_EXACT, error / _CLOSER_WITHOUT_KIND):
                upright = rest.rescored(-rest.real_scores) if fit.is_reversed else rest
                is_right = upright.passes if answer.has_shape else upright.has_shape
                if is_right and _shows_its_criterion(upright):
                    yield Repair((*before, mistake), rest)
                    return


def _shows_its_criterion(answer: Answer) -> bool:
    """Not if the probes that are left are so alike that another criterion fits them too."""
    return not any(other.answer.has_shape for other in _by(Clue.CRITERION)(answer))


def _kinds(answer: Answer) -> list[tuple[str, Mask]]:
    """Every mistake's narrowest kind of probe, then every next wider one, and so on."""
    each = [[(m.id, kind) for kind in m.kinds(answer) if kind.any()] for m in MISTAKES.values()]
    return [kind for kinds in zip_longest(*each) for kind in kinds if kind]
