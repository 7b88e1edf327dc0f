"""Whether a submission written for two classes and two groups can be trusted with more.

Such a submission often runs on without an error and returns nonsense. It gives itself away by
doing with two what it fails to do with more: preferring a strong split to a weak one, and treating
all labels and all groups alike. A criterion that does neither with two is left in peace.
"""

from collections.abc import Sequence
from itertools import permutations

from judge.runner import protocol
from judge.runner.calls import call_text
from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.sweep import Groups, class_labels
from judge.verdicts import Failure, Verdict

_NOISE_SHARE = 0.01
"""Scores are alike within this share of the gap between a strong split and a weak one."""
_MAX_GROUPS_TRIED = 12


def check_fitness(runner: Runner, class_count: int, most_groups: int) -> None:
    """Raise a `WA` failure if the submission cannot score such splits. Uses its own session."""
    tried = min(most_groups, _MAX_GROUPS_TRIED)
    with runner.start() as session:
        form = session.form
        if class_count > 2 and (case := _mishandled_classes(session, class_count)):
            failure = _unfit(f"{class_count} classes, labelled 0 to {class_count - 1}", "classes")
            failure.hint = "Count every label that occurs, as collections.Counter(group) does."
        elif most_groups > 2 and (case := _mishandled_groups(session, class_count, tried)):
            failure = _unfit(f"splits into as many as {most_groups} groups", "groups")
            failure.hint = "Loop over all the groups, however many, and skip any that is empty."
        else:
            return
    failure.example = call_text(case, form, class_count, runner.is_cpp)
    raise failure


def _unfit(facts: str, things: str) -> Failure:
    message = f"the dataset has {facts}, and the submission is written for two {things}"
    return Failure(Verdict.WA, message)


def _strong(a: int, b: int) -> Groups:
    return [[a] * 7 + [b], [a] + [b] * 5]


def _weak(a: int, b: int) -> Groups:
    """The same rows as `_strong`."""
    return [[a] * 6 + [b] * 3, [a] * 2 + [b] * 3]


def _mishandled_classes(session: Session, class_count: int) -> Groups | None:
    """It may have been written for the labels −1 and 1, or for 0 and 1."""
    for a, b, count in ((-1, 1, 2), (0, 1, class_count)):
        turned = [group[::-1] for group in _strong(b, a)]
        if two := _scores(session, [_strong(a, b), _weak(a, b), turned], count):
            gap = two[0] - two[1]
            # One that asks which classes there are may weigh them as it likes.
            fair = _alike(two[0], two[2], gap) and session.form != protocol.LISTS_AND_CLASSES
            if gap and (case := _unlike_two_classes(session, class_count, gap, fair)):
                return case
    return None


def _unlike_two_classes(
    session: Session, class_count: int, gap: float, fair: bool
) -> Groups | None:
    pairs = [(a, b) for a in range(class_count) for b in {(a + 1) % class_count, 0} - {a}]
    cases = [_strong(*pair) for pair in pairs]
    scores = _scores(session, cases + [_weak(*pair) for pair in pairs], class_count)
    if scores is None:  # A failure that comes from a class that a group lacks is not about labels.
        everything = [list(range(class_count))] * 2
        unfit = session.alive and _scores(session, [everything], class_count) is None
        return everything if unfit else None
    for case, strong, weak in zip(cases, scores, scores[len(cases) :], strict=False):
        if strong == weak or (fair and not _alike(strong, scores[0], gap)):
            return case
    return _unlike_on_mixtures(session, class_count, gap) if fair else None


def _unlike_on_mixtures(session: Session, class_count: int, gap: float) -> Groups | None:
    """Some manage any two labels, such as by setting the commonest against all the rest."""
    cases = [
        [[a] * 5 + [b] * 4 + [c], [a] + [b] * 2 + [c] * 5] for a, b, c in permutations(range(3))
    ]
    cases.append([group[::-1] for group in cases[0]])
    scores = _scores(session, [*cases, [[0, 1, 2] * 3] * 2], class_count)
    if scores is None:
        return cases[0]
    useless = scores.pop()
    if (scores[0] > useless) != (gap > 0):
        return cases[0]
    return _odd_one(cases, scores, gap)


def _mishandled_groups(session: Session, class_count: int, group_count: int) -> Groups | None:
    a, *_, b = class_labels(class_count)
    strong, weak = _strong(a, b), _weak(a, b)
    two = _scores(session, [strong, weak, strong[::-1]], class_count)
    if two is None or not (gap := two[0] - two[1]):
        return None

    others = [[a, b, b]] * (group_count - 2)
    groups = others + strong
    cases = [groups[turn:] + groups[:turn] for turn in range(group_count)]
    scores = _scores(session, [*cases, others + weak], class_count)
    if scores is None or scores.pop() == scores[0]:
        return groups
    if _alike(two[0], two[2], gap) and (case := _odd_one(cases, scores, gap)):
        return case

    # With two groups, an empty one means that nothing is split. With more, it does not.
    for place in (0, 2):
        cases = [[*split[:place], [], *split[place:]] for split in (strong, weak)]
        if (scores := _scores(session, cases, class_count)) and scores[0] == scores[1]:
            return cases[0]
    return None


def _scores(session: Session, cases: Sequence[Groups], class_count: int) -> list[float] | None:
    """None if it fails. Failing on the simplest input too is for the real run to report."""
    try:
        return session.score_groups(cases, class_count) if session.alive else None
    except Failure:
        return None


def _odd_one(cases: Sequence[Groups], scores: Sequence[float], gap: float) -> Groups | None:
    scored = zip(cases, scores, strict=True)
    return next((case for case, score in scored if not _alike(score, scores[0], gap)), None)


def _alike(first: float, second: float, gap: float) -> bool:
    return first == second or abs(first - second) <= _NOISE_SHARE * abs(gap)
