"""Finders for the mistakes that show only when the answer is run again, on other input."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress

import numpy as np

from judge.checking import variations, wrong_formulas
from judge.checking.answer import Answer, alike
from judge.checking.fit import CLOSE, Fit
from judge.checking.probes import probes_for
from judge.checking.requirement import criteria_for
from judge.checking.score_finders import without_repeats
from judge.checking.shrink import python_error, same_failure
from judge.checking.variations import Variation
from judge.runner import protocol
from judge.runner.runners import CppRunner
from judge.support.errors import InputError, JudgeError
from judge.verdicts import Failure

_SAMPLE = 40
LOG_ERRORS = ("math domain", "positive input")
"""Python's words for the logarithm of 0, before 3.14 and since."""
BINCOUNT_ERROR = "must have no negative elements"
_BAD_INDEX = re.compile(r"Assertion '.{0,20}(__n < this->size|!this->empty)|_M_range_check")


def without_empty_groups(answer: Answer) -> Iterator[Answer]:
    if answer.tries(answer.probes.has_empty_group):
        yield answer.without(answer.probes.has_empty_group)


def with_every_class(answer: Answer) -> Iterator[Answer]:
    """Not if the rest follows a formula that has no logarithms."""
    assert answer.fault
    is_nan = answer.fault.message.find("runner.score_nan")
    about_a_log = is_nan or any(words in python_error(answer.fault) for words in LOG_ERRORS)
    if about_a_log and answer.tries(answer.probes.lacks_a_class):
        rest = answer.without_kind(answer.probes.lacks_a_class)
        plain = [each for each in criteria_for(answer.probes) if not each.impurity.has_logarithms]
        if not any(rest.held_to(each).has_shape for each in plain):
            yield rest


def one_at_a_time(answer: Answer) -> Iterator[Answer]:
    yield answer.rerun(variations.ALONE)


def made_steady(answer: Answer) -> Iterator[Answer]:
    """It may be right but for a little noise, or but for a total that is never reset."""
    earlier, later = answer.scores[answer.probes.repeated]
    if alike(earlier, later):
        return
    values = answer.requirement.ranking.values
    fit = Fit(answer.probes, values, answer.scores)
    if fit.error <= CLOSE and not fit.is_reversed:
        repaired = answer.rescored(fit.with_formula(values, keep_errors=False))
        noise, error = np.nanstd(earlier - later), np.nanstd(answer.scores - repaired.scores)
        if error <= 2 * noise:
            yield from without_repeats(repaired)
    elif (repaired := answer.rerun(variations.TWICE)).has_shape:
        yield from without_repeats(repaired.without(~answer.probes.real))
    yield answer.beyond_repair()


def differs_when_run_again(answer: Answer) -> Iterator[Answer]:
    if not answer.is_rescored and not alike(_on_a_sample(answer).scores, answer.scores):
        yield answer.beyond_repair()


def with_sorted_labels(answer: Answer) -> Iterator[Answer]:
    heeds_order = not alike(*answer.scores[answer.probes.reordered])
    if heeds_order and variations.SORTED not in answer.calls.variations:
        yield answer.rerun(variations.SORTED)


def has_one_class_when_sorted(answer: Answer) -> bool:
    """In a loop over a dictionary, the order of the labels decides which class counts."""
    if answer.is_rescored or not (right := answer.formula):
        return False
    lacking = answer.probes.lacks_a_class  # There, sorted groups still join in either order.
    return any(
        Fit(answer.probes, values, np.where(lacking, np.nan, rerun.scores)).error <= CLOSE
        for rerun in with_sorted_labels(answer)
        for values in wrong_formulas.one_class(right)
    )


def with_arrays(answer: Answer) -> Iterator[Answer]:
    if not _is_given_lists(answer):
        return
    if answer.fault and python_error(answer.fault).startswith("ZeroDivisionError"):
        return  # numpy would only turn it into an infinity.
    lists, arrays = _on_a_sample(answer), _on_a_sample(answer, variations.AS_ARRAYS)
    if (lists.fault or not arrays.fault) and not _behave_alike(lists, arrays):
        yield answer.rerun(variations.AS_ARRAYS)


def with_text_labels(answer: Answer) -> Iterator[Answer]:
    if _is_given_lists(answer):
        text = _on_a_sample(answer, variations.AS_TEXT)
        if not (text.fault or text.is_constant or _behave_alike(_on_a_sample(answer), text)):
            yield answer.rerun(variations.AS_TEXT)


def with_two_classes(answer: Answer) -> Iterator[Answer]:
    if answer.probes.class_count == 2:
        return
    two = probes_for(2, answer.probes.group_count)
    for labels in ((), (variations.ZERO_FOR_MINUS_ONE,)):
        repaired = answer.rerun(*labels, probes=two, set_aside=None)
        try:
            _ = repaired.requirement
        except InputError:  # A teacher's reference need not work with two classes.
            return
        if not (answer.fault and repaired.fault) or _fails_with_every_class(answer):
            yield repaired


def _fails_with_every_class(answer: Answer) -> bool:
    """If not, the cause may be a class or a group with no rows, which two classes have too."""
    ordinary = answer.without(answer.probes.lacks_a_class | answer.probes.has_empty_group)
    return bool(ordinary.fault)


def with_zero_for_minus_one(answer: Answer) -> Iterator[Answer]:
    """Not if it knows −1 and treats 0 as any other label: then 0 would only hide a faulty line."""
    has_minus_one = answer.probes.class_count == 2 and not answer.calls.from_zero
    if not has_minus_one or answer.signature.form == protocol.COUNTS:
        return
    if not (answer.fault and BINCOUNT_ERROR in python_error(answer.fault)):
        minus_one = _on_a_sample(answer)
        zero = _on_a_sample(answer, variations.ZERO_FOR_MINUS_ONE)
        two = _on_a_sample(answer, variations.TWO_FOR_MINUS_ONE)
        is_any_label = _behave_alike(zero, two) and not _behave_alike(two, minus_one)
        if is_any_label or _behave_alike(zero, minus_one):
            return
    yield answer.rerun(variations.ZERO_FOR_MINUS_ONE)


def lengthens_its_lists(answer: Answer) -> bool:
    if not _is_given_lists(answer):
        return False
    return bool((_on_a_sample(answer, variations.WATCHED).scores > 0).any())


def leaves_bounds(answer: Answer) -> bool:
    """Whether C++ that is built again with the library's checks is stopped for a bad index."""
    runner = answer.reruns.runner
    if not (runner.is_cpp and runner.submission):
        return False
    checked = CppRunner(runner.submission, runner.limits, checks_bounds=True)
    with closing(checked), suppress(Failure, JudgeError), checked.start() as session:
        try:
            answer.calls.score(checked, session)
        except Failure as failure:
            thrown = failure.fault.message.args.get("text", "")
            return bool(_BAD_INDEX.search(f"{thrown}\n{session.output}"))
    return False


def _is_given_lists(answer: Answer) -> bool:
    signature = answer.signature
    return not (signature.is_cpp or signature.form == protocol.COUNTS or answer.calls.given_as)


def _on_a_sample(answer: Answer, *more: Variation) -> Answer:
    """Ordinary probes, from the middle of the calls."""
    probes = answer.probes
    ordinary = (~probes.lacks_a_class & ~probes.has_empty_group & (probes.rows < 100)).nonzero()[0]
    sample = ordinary[len(ordinary) // 2 :: 1 + len(ordinary) // (2 * _SAMPLE)]
    return answer.rerun(*more, set_aside=~np.isin(np.arange(len(probes.cases)), sample))


def _behave_alike(one: Answer, other: Answer) -> bool:
    if one.fault and other.fault:
        return same_failure(one.fault, other.fault)
    return not (one.fault or other.fault) and alike(one.scores, other.scores)
