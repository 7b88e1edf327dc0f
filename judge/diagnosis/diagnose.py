"""Telling a student why a run failed: an input that reproduces it, and the likely cause."""

from contextlib import closing, suppress

from judge.diagnosis.examples import call_text
from judge.diagnosis.shrink import Reproducer
from judge.runner.runners import Runner
from judge.splits import Groups, class_labels
from judge.verdicts import Failure, Verdict

EMPTY_GROUP = (
    "The empty group is the cause. Each attribute's last threshold leaves the second group empty, "
    "and it is scored like any other: skip an empty group, since its weight is 0. If you divide "
    "by the split information, return 0 where that is 0."
)
ABSENT_CLASS = (
    "A group with none of some class is the cause: its share is 0, which has no logarithm. "
    "Count 0 × log 0 as 0."
)
EARLIER_CALLS = "No single call reproduces this, so look at what is kept from one call to the next."
REVERSED_SIGN = (
    "The sign looks reversed: a perfect split scores below a useless one. Larger must mean better, "
    "so return the gain, or minus the impurity."
)
ZERO_FOR_EMPTY = (
    "It returns 0 for a split with an empty group, and that beats its other scores, which are "
    "negative. Skip the empty group and score the rest as usual."
)
UNWEIGHTED = (
    "The groups look unweighted: an empty group counts as a perfectly pure one. Weight each "
    "group's impurity by its share of the rows."
)
ONE_SIDED = "A split with an empty group separates nothing, so it must not score above the others."

_BY_MESSAGE = {
    "must have no negative elements": "numpy.bincount cannot count the label −1. "
    "Use numpy.unique(group, return_counts=True), or group.count(1).",
    "calc_score() missing": "The function gets one argument, which is the list of groups.",
    "EOFError: EOF when reading": "There is no input to read: the labels come as the argument.",
    "ModuleNotFoundError": "A submission can import installed packages. To import helpers of your "
    "own, keep them in a folder with it, and judge the folder.",
}


def diagnose(runner: Runner, failure: Failure, class_count: int, form: bytes | None) -> None:
    """Fill in the failure's example and hint. It runs the submission again, in new sessions."""
    known = (hint for words, hint in _BY_MESSAGE.items() if words in failure.fault.message)
    failure.fault.hint = failure.fault.hint or next(known, "")
    if form is None:
        return
    groups = None
    with suppress(Failure):  # Whatever else goes wrong, the first failure stands.
        if failure.fault.verdict == Verdict.NO_SPLIT:
            groups = _diagnose_no_split(runner, failure, class_count)
        elif failure.splits is not None and failure.by_one_call:
            with closing(Reproducer(runner, failure, class_count)) as reproducer:
                groups = _diagnose_call(reproducer, failure, class_count)
    if groups:
        failure.fault.example = call_text(groups, form, class_count, runner.is_cpp)


def _diagnose_call(reproducer: Reproducer, failure: Failure, class_count: int) -> Groups | None:
    assert failure.splits is not None
    groups = reproducer.smallest_input(failure.splits)
    if groups is None or not reproducer.fails_on(groups, afresh=True):
        if failure.index is not None:
            failure.fault.hint = failure.fault.hint or EARLIER_CALLS
        return None

    everything = list(class_labels(class_count))
    if not all(groups) and not reproducer.fails_on([group or everything for group in groups]):
        failure.fault.hint = f"{failure.fault.hint} {EMPTY_GROUP}".strip()
    elif _about_a_logarithm(failure) and not reproducer.fails_on([everything for _ in groups]):
        failure.fault.hint = failure.fault.hint or ABSENT_CLASS
    return groups


def _about_a_logarithm(failure: Failure) -> bool:
    return any(
        words in failure.fault.message for words in ("math domain", "positive input", "is NaN")
    )


def _diagnose_no_split(runner: Runner, failure: Failure, class_count: int) -> Groups | None:
    low, *_, high = class_labels(class_count)
    cases = [
        [[high, high], [low, low]],
        [[high, low], [high, low]],
        [[high, high, low, low], []],
    ]
    failure.fault.hint = ONE_SIDED
    with runner.start() as session:
        perfect, useless, one_sided = session.score_groups(cases, class_count)
    if perfect < useless:
        failure.fault.hint = REVERSED_SIGN
        return None
    if one_sided <= useless:
        return None
    if one_sided == 0:
        failure.fault.hint = ZERO_FOR_EMPTY
    elif one_sided < perfect:
        failure.fault.hint = UNWEIGHTED
    return cases[2]
