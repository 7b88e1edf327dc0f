"""Whether a submission written for two classes and two groups can be trusted with more.

Such a submission often runs on without an error and returns nonsense. It gives itself away by
doing with two what it fails to do with more: preferring a strong split to a weak one, and treating
all labels and all groups alike. A criterion that does neither with two is not held to this.
"""

from collections.abc import Sequence
from itertools import permutations
from math import inf
from typing import NamedTuple

from judge.checking.examples import Signature
from judge.messages import Message
from judge.runner import protocol
from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.splits import Groups, class_labels
from judge.verdicts import Failure, Verdict

_ROUNDING_SHARE = 0.01
_NOISE_SHARE = 1e-4
_SPREADS = 10
_LARGER = 30
_MAX_GROUPS_TRIED = 12


class _WithTwo(NamedTuple):
    """What a submission does with two."""

    gap: float
    """How far it scores a strong split above a weak one."""
    slack: float
    """How far it may score like splits apart: by rounding, or far more if it does so with two."""


def check_many_classes(runner: Runner, class_count: int, most_groups: int) -> None:
    """Raise a `WA` failure if the submission cannot score such splits. Uses its own session."""
    tried = min(most_groups, _MAX_GROUPS_TRIED)
    with runner.start() as session:
        signature = Signature.of(runner, session.form, class_count)
        if class_count > 2 and (case := _mishandled_classes(session, class_count)):
            mistake = "two_classes_only"
            message = Message("check.two_classes", classes=class_count, last=class_count - 1)
        elif most_groups > 2 and (case := _mishandled_groups(session, class_count, tried)):
            mistake, message = "two_groups_only", Message("check.two_groups", groups=most_groups)
            if not all(case):
                message = Message("check.beside_empty_groups", groups=most_groups)
                if _scores(session, [case], class_count) == [0]:
                    mistake = "zero_for_empty"
        else:
            return
    failure = Failure(Verdict.WA, message)
    failure.fault.example = signature.example([case])
    failure.fault.mistake = mistake
    raise failure


def _strong(a: int, b: int) -> Groups:
    return [[a] * 7 + [b], [a] + [b] * 5]


def _weak(a: int, b: int) -> Groups:
    """The same rows as `_strong`, in groups of the same sizes."""
    return [[a] * 5 + [b] * 3, [a] * 3 + [b] * 3]


def _rows_rotated(groups: Groups, by: int) -> Groups:
    return [group[by:] + group[:by] for group in groups]


def _mishandled_classes(session: Session, class_count: int) -> Groups | None:
    """It may have been written for the labels −1 and 1, or for 0 and 1."""
    for a, b, count in ((-1, 1, 2), (0, 1, class_count)):
        forms = _strong(a, b), _strong(b, a)
        alike = [_rows_rotated(form, by) for form in forms for by in (0, -1, 3)]
        if two := _with_two(session, alike, _weak(a, b), count):
            if session.form == protocol.LISTS_AND_CLASSES:  # It may weigh them as it likes.
                two = two._replace(slack=inf)
            if case := _unlike_on_pairs(session, class_count, two):
                return case
            if two.slack < abs(two.gap) and (
                case := _unlike_on_mixtures(session, class_count, two)
            ):
                return case
    return None


def _unlike_on_pairs(session: Session, class_count: int, two: _WithTwo) -> Groups | None:
    pairs = [(a, b) for a in range(class_count) for b in {(a + 1) % class_count, 0} - {a}]
    cases = [_strong(*pair) for pair in pairs]
    scores = _scores(session, cases + [_weak(*pair) for pair in pairs], class_count)
    if scores is None:
        return _failure_by_labels(session, class_count, cases)
    for case, strong, weak in zip(cases, scores, scores[len(cases) :], strict=False):
        if strong == weak or abs(strong - scores[0]) > two.slack:
            return case
    return None


def _failure_by_labels(session: Session, class_count: int, cases: list[Groups]) -> Groups | None:
    """None if the cause may be a class that a group lacks, which is for the real run to report."""
    if _scores(session, [[[1], [-1]]], 2) is None:
        cases = [[list(range(class_count))] * 2]
    failing = (case for case in cases if _scores(session, [case], class_count) is None)
    return next(failing, None) if session.alive else None


def _unlike_on_mixtures(session: Session, class_count: int, two: _WithTwo) -> Groups | None:
    """Some manage any two labels, such as by setting the commonest against all the rest."""
    split = [[0] * 5 + [1] * 3 + [2], [0] + [1] * 3 + [2] * 5]
    cases = [[[new[old] for old in group] for group in split] for new in permutations(range(3))]
    cases.append(_rows_rotated(split, 6))
    # Mixing the groups must not help, as it does one that takes the rarest class for the errors.
    clean, mixed = [[0, 1] * 8, [2] * 16], [[0, 1] * 7 + [2] * 2, [0, 1] + [2] * 14]
    scores = _scores(session, [*cases, [[0, 1, 2] * 3] * 2, clean, mixed], class_count)
    if scores is None:
        return None
    *scores, useless, clean_score, mixed_score = scores
    if (clean_score - mixed_score) * two.gap < 0:
        return mixed
    return cases[0] if (scores[0] - useless) * two.gap <= 0 else _odd_one(cases, scores, two)


def _mishandled_groups(session: Session, class_count: int, group_count: int) -> Groups | None:
    a, *_, b = class_labels(class_count)
    strong, weak = _strong(a, b), _weak(a, b)
    if not (two := _with_two(session, [strong, strong[::-1]] * 3, weak, class_count)):
        return None

    others = [[a, b, b]] * (group_count - 2)
    groups = others + strong
    cases = [groups[by:] + groups[:by] for by in range(group_count)]
    scores = _scores(session, cases, class_count)
    if scores is None or _ties(session, [groups, others + weak], class_count):
        return groups
    if case := _odd_one(cases, scores, two):
        return case

    # With two groups, an empty one means that nothing is split. With more, it does not.
    for place in (0, 2):
        cases = [[*split[:place], [], *split[place:]] for split in (strong, weak)]
        if _ties(session, cases, class_count):
            return cases[0]
    return None


def _ties(session: Session, pair: list[Groups], class_count: int) -> bool:
    """With many more rows too, since a criterion may ignore small groups."""
    larger = [[group * _LARGER for group in case] for case in pair]
    scores = _scores(session, pair + larger, class_count)
    return scores is not None and scores[0] == scores[1] and scores[2] == scores[3]


def _with_two(session: Session, alike: list[Groups], weak: Groups, classes: int) -> _WithTwo | None:
    """`alike` are forms of one strong split. None if it fails, or only chance or nothing
    at all sets that apart from `weak`."""
    if (scores := _scores(session, [*alike, alike[0], weak], classes)) is None:
        return None
    *scores, again, weak_score = scores
    gap, spread = scores[0] - weak_score, max(scores) - min(scores)
    if scores[0] == weak_score or abs(again - scores[0]) > _NOISE_SHARE * abs(gap):
        return None
    return _WithTwo(gap, _ROUNDING_SHARE * abs(gap) + _SPREADS * spread)


def _scores(session: Session, cases: Sequence[Groups], class_count: int) -> list[float] | None:
    """None if it fails. Failing on the simplest input too is for the real run to report."""
    try:
        return session.score_groups(cases, class_count) if session.alive else None
    except Failure:
        return None


def _odd_one(cases: Sequence[Groups], scores: Sequence[float], two: _WithTwo) -> Groups | None:
    scored = zip(cases, scores, strict=True)
    return next((case for case, score in scored if abs(score - scores[0]) > two.slack), None)
