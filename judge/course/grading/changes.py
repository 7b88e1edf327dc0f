"""Whose grade a regrade has moved, and why."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from judge.course.grades import Grade, Override, Results, number
from judge.course.report.grades_csv import distinct_names
from judge.messages import Message


class Change(NamedTuple):
    student: str
    before: float | None
    after: float | None
    why: Message
    id: str


def find_changes(before: Results, after: Results) -> list[Change]:
    """Lost grades first, then falls from the largest, then rises, then new grades."""
    old, new = ({grade.key: grade for grade in each.grades} for each in (before, after))
    names = distinct_names(list((old | new).values()))
    changed = [
        part
        for part, digest in after.fingerprints.items()
        if before.fingerprints.get(part, digest) != digest
    ]
    changes = []
    for key, name in names.items():
        was, now = old.get(key), new.get(key)
        if now is None:
            changes.append(
                Change(name, old[key].points, None, Message("moves.gone"), old[key].id or key)
            )
        elif was is None or was.points != now.points:
            why = why_changed(was, now, changed)
            changes.append(
                Change(name, was.points if was else None, now.points, why, now.id or key)
            )
    return sorted(changes, key=_rise)


def _rise(change: Change) -> float:
    if change.after is None:
        return -math.inf
    return math.inf if change.before is None else change.after - change.before


def why_changed(old: Grade | None, new: Grade, changed: Sequence[str] = ()) -> Message:
    """Every difference that bears on the points. `changed` names fingerprints that differ."""
    why = _why_points_changed(old, new, changed)
    if old and old.group != new.group and (old.sha256, old.attempt) != (new.sha256, new.attempt):
        return Message.joined(Message("moves.other_group"), why)
    return why


def _why_points_changed(old: Grade | None, new: Grade, changed: Sequence[str]) -> Message:
    if new.override and _gist(new.override) != _gist(old.override if old else None):
        return Message("moves.override_set", points=new.override.shown, reason=new.override.reason)
    if old and old.override and not new.override:
        return Message("moves.override_removed")
    if why := new.why_no_points:
        return why
    if old and old.is_disputed:
        return Message("moves.id_checked")
    if old and old.points is None and old.override and not old.override.relative:
        return Message("moves.override_fits_again")
    if not new.attempt:
        return Message("moves.no_submission")
    if old is None or not old.attempt:
        return Message("moves.new_submission")
    causes = [Message("moves.judge_had_failed")] if old.before_penalty is None else []
    causes += [Message("moves.late_days_given")] if old.lacks_late_days else []
    causes += map(_fingerprint_change, changed)
    if (old.sha256, old.attempt) != (new.sha256, new.attempt):
        causes.append(Message("moves.other_submission", number=new.attempt))
    if old.penalty_percent != new.penalty_percent:
        was, now = number(old.penalty_percent), number(new.penalty_percent)
        causes.append(Message("moves.penalty", before=was, after=now))
    before, after = ({s.test.name: s.points for s in grade.scores} for grade in (old, new))
    for name in before | after:
        if before.get(name) != after.get(name):
            causes.append(_test_change(name, before.get(name), after.get(name)))
    return Message.joined(*causes)


def _fingerprint_change(part: str) -> Message:
    known = {
        "assignment": Message("moves.changed_assignment"),
        "judge": Message("moves.changed_judge"),
    }
    return known.get(part) or Message("moves.changed_data", test=part.removeprefix("data of "))


def _test_change(test: str, before: float | None, after: float | None) -> Message:
    if before is None:
        return Message("moves.test_counted", test=test, after=number(after))
    if after is None:
        return Message("moves.test_not_counted", test=test, before=number(before))
    return Message("moves.test", test=test, before=number(before), after=number(after))


def _gist(override: Override | None) -> tuple[float, bool, float | None] | None:
    return (override.points, override.relative, override.out_of) if override else None
