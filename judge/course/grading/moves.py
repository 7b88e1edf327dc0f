"""Whose grade a regrade has moved, and why."""

import math
from typing import NamedTuple

from judge.course.grades import Grade, Results, number
from judge.course.report.table import distinct_names


class Move(NamedTuple):
    student: str
    before: float | None
    after: float | None
    why: str


def find_moves(before: Results, after: Results) -> list[Move]:
    """Lost grades first, then falls from the largest, then rises, then new grades."""
    old, new = ({grade.key: grade for grade in each.grades} for each in (before, after))
    names = distinct_names(list((old | new).values()))
    changed = [
        part
        for part, mark in after.fingerprints.items()
        if before.fingerprints.get(part, mark) != mark
    ]
    moves = []
    for key, name in names.items():
        if key not in new:
            moves.append(Move(name, old[key].points, None, "no longer among the hand-ins"))
        elif key not in old:
            why = "an override was set" if new[key].override else "a new hand-in"
            moves.append(Move(name, None, new[key].points, why))
        elif old[key].points != new[key].points:
            why = _why(old[key], new[key], changed)
            moves.append(Move(name, old[key].points, new[key].points, why))
    return sorted(moves, key=_rise)


def _rise(move: Move) -> float:
    if move.after is None:
        return -math.inf
    return math.inf if move.before is None else move.after - move.before


def _why(old: Grade, new: Grade, changed: list[str]) -> str:
    if new.override:
        return f"an override was set: {new.override.reason}"
    if old.override:
        return "the override was removed"
    if new.earned is None:
        return f"the judge failed: {new.reason}"
    if old.earned is None:
        return "the judge had failed before"
    parts = ["submission"] * (old.sha256 != new.sha256) + changed
    cause = f"the {' and the '.join(parts)} changed" if parts else "it was run again"
    was, now = ({s.test.name: s.points for s in grade.scores} for grade in (old, new))
    tests = [
        f"{name}: {number(was.get(name)) or 'none'} to {number(now.get(name)) or 'none'}"
        for name in was | now
        if was.get(name) != now.get(name)
    ]
    return f"{cause} ({', '.join(tests)})"
