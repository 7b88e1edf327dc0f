"""The steps of one check: score the probes, name any mistake, and show the first fault."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

import numpy as np

from judge.checking.answer import Answer
from judge.checking.calls import Calls, Reruns
from judge.checking.check_result import Check, ScoredSplit, counterexample_of
from judge.checking.criteria import Criterion
from judge.checking.examples import Signature
from judge.checking.failures import advise, advise_at_last, compiler_warning, reproduce
from judge.checking.find_mistakes import Repair, diagnose, with_bounds_checked
from judge.checking.mistakes import MISTAKES
from judge.checking.probes import Pairs, Probes, probes_for
from judge.checking.reference import Measured, lookalike_note, reference_requirement
from judge.checking.requirement import Requirement, criteria_for, known_match, known_requirement
from judge.checking.rerun_finders import lengthens_its_lists
from judge.checking.terms import Terms
from judge.harness.scorer import Scores
from judge.messages import Message
from judge.runner.runners import Runner
from judge.verdicts import Failure, Fault, Verdict


def run_check(
    result: Check, runner: Runner, criterion: Criterion | Runner | Measured | None
) -> list[Fault]:
    """`criterion` is a known one, a reference, or None for whichever is nearest.

    Returns every failure that the submission had, since one can hide another.
    """
    result.function = runner.function
    groups = 1 if runner.function.takes_labels else result.groups
    probes = probes_for(result.classes, groups, isinstance(criterion, Measured))
    require: Callable[[Probes], Requirement]
    if isinstance(criterion, Runner | Measured):
        require = cache(partial(reference_requirement, criterion))
    else:
        require = partial(known_requirement, criterion or criteria_for(probes)[0])
    if criterion:
        _record_requirement(result, asked := require(probes))  # A bad reference is reported first.
        if note := lookalike_note(asked, Terms(asked.criterion, result.values, result.any_base)):
            result.note_messages.append(note)

    form, scores, failure = _score(result, runner, probes)
    if form is None or (failure and failure.fault.verdict == Verdict.CE):
        assert failure
        advise(failure.fault, runner)
        result.fault = failure.fault
        return [failure.fault]

    signature = Signature.of(runner, form, probes.class_count)
    with closing(Reruns(runner)) as reruns, np.errstate(all="ignore"):  # Scores may be infinite.
        answer = Answer(
            reruns, signature, require, result.values, result.any_base, Calls(probes), scores
        )
        if failure:
            _judge_failure(result, answer, failure, asked=criterion is not None)
        else:
            _judge_scores(result, answer, asked=criterion is not None)
    return [failure.fault, *reruns.faults] if failure else []


def _score(
    result: Check, runner: Runner, probes: Probes
) -> tuple[bytes | None, Scores, Failure | None]:
    form = session = None
    try:
        with runner.start() as session:
            form, result.reads_counts = session.form, session.reads_counts
            return form, Calls(probes).score(runner, session), None
    except Failure as failure:
        return form, np.full(len(probes.cases), np.nan), failure
    finally:
        if session:
            result.output, result.confinement = session.output, session.confinement
            result.calls, result.cpu_seconds = session.calls, session.spent.cpu_seconds


def _judge_failure(result: Check, answer: Answer, failure: Failure, asked: bool) -> None:
    result.fault = fault = failure.fault
    worth_naming = reproduce(answer.reruns.runner, failure, answer.signature)
    if worth_naming or fault.mistake:
        repair = _diagnosis(replace(answer, fault=fault), asked)
        _record_mistakes(result, fault, repair, answer)
    advise_at_last(fault)


def _judge_scores(result: Check, answer: Answer, asked: bool) -> None:
    if not asked:
        answer = answer.held_to(known_match(answer.probes, answer.scores) or _nearest(answer))
    if answer.has_shape and not (answer.drifting.size or answer.lost.size):
        result.matches = (answer.requirement.known or answer.requirement).name
    elif not answer.has_shape and (other := known_match(answer.probes, answer.scores)):
        result.matches = other.name

    repair = _diagnosis(answer, asked)
    if repair.mistakes and not asked:
        answer = replace(answer, require=repair.answer.require)
    _record_requirement(result, answer.requirement)
    if not answer.passes:
        result.fault = _fault_to_show(result, answer, asked)
        _record_mistakes(result, result.fault, repair, answer)
        if not result.only_mistake:
            result.fault.hint = compiler_warning(answer.reruns.runner) or result.fault.hint
        # A group that has grown into the whole node no longer counts.
        if result.mistake in (None, "one_group") and lengthens_its_lists(answer):
            result.fault.hint = Message("check.lengthened_hint")


def _diagnosis(answer: Answer, asked: bool) -> Repair:
    """Where no criterion was asked for, to be another than the nearest is no mistake."""
    repair = diagnose(answer)
    if not asked and repair.answer.require is not answer.require:
        repair = diagnose(replace(answer, require=repair.answer.require))
    return with_bounds_checked(answer, repair)


def _nearest(answer: Answer) -> Criterion:
    """The known criterion that agrees with most of its preferences."""
    probes, scores = answer.probes, answer.real_scores
    better, worse = probes.pairs[:, np.greater(*scores[probes.pairs])]

    def agreement(criterion: Criterion) -> tuple[bool, int]:
        known = known_requirement(criterion, probes)
        values = known.ranking.values.round(9)
        return known.has_shape(scores), int(np.count_nonzero(values[better] > values[worse]))

    return max(criteria_for(probes), key=agreement)


def _fault_to_show(result: Check, answer: Answer, asked: bool) -> Fault:
    """A withheld value is only in a note, which is for staff, or a table of them would pass."""
    shown = answer.without(answer.probes.withheld) if answer.terms.is_own else answer
    if not shown.passes:
        return _first_fault(result, shown, asked)
    _first_fault(result, answer, asked)
    if counterexample := counterexample_of(result):
        result.note_messages += counterexample.sentences
    result.counterexample = None
    return Fault(Verdict.WA, Message("call.wrong_on_withheld"))


def _first_fault(result: Check, answer: Answer, asked: bool) -> Fault:
    requirement, title, relation = answer.requirement, answer.requirement.title, ""
    probes = answer.probes
    if (misranked := requirement.ranking.misranked(answer.scores)).size:
        message = Message("check.misranks" if asked else "check.nearest", criterion=title)
        shown, relation = _clearest(answer, misranked), ">"
    elif answer.drifting.size:
        message = Message("check.drifts")
        shown, relation = min(answer.drifting.T.tolist()), "=="
    elif answer.lost.size:
        message = Message("check.one_sided_wins")
        shown, relation = _clearest(answer, answer.lost), ">="
    else:
        which = "check.other_values" if requirement.is_impurity else "check.only_ranks"
        message = Message(which, criterion=title)
        differing = answer.differs.nonzero()[0]
        shown = [differing[probes.rows[differing].argmin()]]

    cases = [[group.copy() for group in probes.cases[probe]] for probe in shown]
    scores, expected = answer.scores[shown].tolist(), requirement.exact.values[shown].tolist()
    result.counterexample = tuple(map(ScoredSplit, cases, scores, expected))
    fault = Fault(Verdict.WA, message)
    fault.example = answer.signature.example(cases, relation)
    fault.should_be = answer.signature.true if relation else f"{expected[0] + 0.0:.6g}"
    return fault


def _clearest(answer: Answer, wrong: Pairs) -> list[int]:
    """In the smallest node: a swap before a tie, then the widest gap, then the first."""
    rows = answer.probes.rows[wrong[0]]
    pairs = wrong[:, rows == rows[0]]
    better, worse = answer.scores[pairs]
    high, low = np.arctan(answer.requirement.exact.values[pairs])  # Finite, and in the same order.
    best = np.lexsort((pairs.sum(axis=0), (low - high).round(9), better == worse))[0]
    return [int(probe) for probe in pairs[:, best]]


def _record_requirement(result: Check, requirement: Requirement) -> None:
    result.criterion, result.title_message = requirement.name, requirement.title
    held_to = requirement.exact if result.values else requirement.ranking
    result.tolerance = float(held_to.tolerance.min())


def _record_mistakes(result: Check, fault: Fault, repair: Repair, answer: Answer) -> None:
    result.only_mistake = len(repair.mistakes) == 1 and repair.answer.passes
    if not repair.mistakes or repair.mistakes[0] == fault.mistake:  # Some are named when found.
        return
    sentences = [None if fault.mistake else fault.hint]
    fault.mistake = repair.mistakes[0]
    for mistake in map(MISTAKES.__getitem__, repair.mistakes):
        if mistake.id != fault.mistake:
            sentences.append(Message("check.another_mistake"))
        sentences.append(mistake.hint_in(answer.signature.styles))
        sentences.append(mistake.details(answer.requirement, repair.answer.requirement))
    fault.hint = Message.joined(*sentences)
