"""Whether a submission written for two classes and two groups can be trusted with more.

Such a submission often runs on without an error and returns nonsense. It gives itself away by
doing with two what it fails to do with more: noticing every label and every group, and treating
them all alike.
"""

from collections.abc import Sequence
from math import isclose

from judge.runner import protocol
from judge.runner.calls import call_text
from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.sweep import Groups, class_labels
from judge.verdicts import Failure, Verdict

_TOLERANCE = 1e-4
"""Wide enough for float32, and for rounding to four places."""
_MAX_GROUPS_TRIED = 12


def check_fitness(runner: Runner, class_count: int, most_groups: int) -> None:
    """Raise a `WA` failure if the submission cannot score such splits. Uses its own session."""
    tried = min(most_groups, _MAX_GROUPS_TRIED)
    with runner.start() as session:
        session.form  # noqa: B018 (a failure to load is no matter of fitness)
        if class_count > 2 and (case := _mishandled_classes(session, class_count)):
            failure = _unfit(f"{class_count} classes, labelled 0 to {class_count - 1}", "classes")
            failure.hint = "Count every label that occurs, as collections.Counter(group) does."
        elif most_groups > 2 and (case := _mishandled_groups(session, class_count, tried)):
            failure = _unfit(f"splits into as many as {most_groups} groups", "groups")
            failure.hint = "Loop over all the groups, however many there are."
        else:
            return
        failure.example = call_text(case, session.form, class_count, runner.is_cpp)
        raise failure


def _unfit(facts: str, things: str) -> Failure:
    message = f"the dataset has {facts}, and the submission is written for two {things}"
    return Failure(Verdict.WA, message)


def _mishandled_classes(session: Session, class_count: int) -> Groups | None:
    def telling(a: int, b: int) -> Groups:
        return [[a] * 7 + [b], [a] + [b] * 3]

    def useless(a: int, b: int) -> Groups:
        return [[a] * 6 + [b] * 3, [a] * 2 + [b]]

    two = _scores(session, [telling(-1, 1), useless(-1, 1), telling(1, -1)], 2)
    if two is None:
        return None
    pairs = [(a, b) for a in range(class_count) for b in {(a + 1) % class_count, 0} - {a}]
    cases = [telling(*pair) for pair in pairs]
    many = _scores(session, cases + [useless(*pair) for pair in pairs], class_count)
    if many is None:
        return cases[0] if _only_with_many(session, cases[0], class_count) else None

    # One that asks which classes there are may weigh them as it likes.
    even_handed = _same(two[0], two[2]) and session.form != protocol.LISTS_AND_CLASSES
    for case, score, useless_score in zip(cases, many, many[len(cases) :], strict=False):
        blind = _same(score, useless_score) and not _same(two[0], two[1])
        if blind or (even_handed and not _same(score, many[0])):
            return case
    return None


def _mishandled_groups(session: Session, class_count: int, group_count: int) -> Groups | None:
    a, *_, b = class_labels(class_count)
    first, last = [a] * 5 + [b], [a, b, b, b]
    two = _scores(session, [[first, last], [last, first]], class_count)
    if two is None:
        return None
    groups = [first, *[[a, b]] * (group_count - 2), last]
    cases = [groups[turn:] + groups[:turn] for turn in range(group_count)]
    many = _scores(session, cases, class_count)
    if many is None:
        return cases[0]
    if _same(*two):
        return next((c for c, s in zip(cases, many, strict=True) if not _same(s, many[0])), None)

    # It treats groups by their place. Does it see how rows divide after the first two?
    endings = [[a, a], [b, b]], [[a, b], [a, b]]
    seen, unseen = [
        _scores(session, [[*before, *ending] for ending in endings], class_count)
        for before in ([], [first, last])
    ]
    return cases[0] if seen and unseen and _same(*unseen) and not _same(*seen) else None


def _only_with_many(session: Session, case: Groups, class_count: int) -> bool:
    """Whether a failure comes from the labels, rather than from a class that a group lacks."""
    labels = list(class_labels(class_count))
    return session.alive and _scores(session, [[labels for _ in case]], class_count) is None


def _scores(session: Session, cases: Sequence[Groups], class_count: int) -> list[float] | None:
    """None if it fails. Failing on the simplest input too is for the real run to report."""
    try:
        return session.score_groups(cases, class_count) if session.alive else None
    except Failure:
        return None


def _same(a: float, b: float) -> bool:
    return isclose(a, b, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
