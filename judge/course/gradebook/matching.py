"""Which row is whose. In doubt, none: a missing grade is noticed, and a wrong one is not."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from judge.course.gradebook.sheet import Line, Sheet
from judge.course.handins import Student

_CANVAS_TEST_STUDENT = ("Student, Test", "Test Student")


@dataclass(frozen=True)
class Matches:
    lines: dict[int, Line]
    """By the student's place in the list."""
    reasons: dict[int, str]
    """Why each of the other students has no line."""
    unclaimed: list[Line]
    """The lines that no student could be."""


def match(students: Sequence[Student], sheet: Sheet) -> Matches:
    """Match by the platform's id; without one, by a name or login that only one line has."""
    by_id = {line.platform_id: line for line in sheet.lines}
    by_name: dict[str, set[Line]] = defaultdict(set)
    for line in sheet.lines:
        for spelling in _spellings(line):
            by_name[spelling].add(line)

    claims: dict[Line, list[int]] = defaultdict(list)
    reasons: dict[int, str] = {}
    in_doubt: set[Line] = set()
    for index, student in enumerate(students):
        named = by_name.get(_squashed(student.name), set())
        if student.platform != sheet.platform:
            found = _by_name_alone(named)
        else:
            found = _by_id(student, by_id.get(student.platform_id or "?"), named)
        if isinstance(found, Line):
            claims[found].append(index)
        else:
            reasons[index] = found
            in_doubt |= named if student.platform != sheet.platform else set()

    lines = {}
    for line, indexes in claims.items():
        sure = [index for index in indexes if students[index].platform == sheet.platform] or indexes
        if len(sure) == 1:
            lines[sure[0]] = line
        reasons |= {i: f"another hand-in also fits {line.name}" for i in indexes if i not in lines}
    unclaimed = [
        line
        for line in sheet.lines
        if line not in claims and line not in in_doubt and line.name not in _CANVAS_TEST_STUDENT
    ]
    return Matches(dict(sorted(lines.items())), dict(sorted(reasons.items())), unclaimed)


def _by_id(student: Student, line: Line | None, named: set[Line]) -> Line | str:
    # The name is no fallback: it could be that of a namesake who left the course.
    if student.platform_id is None:
        return "anonymous grading hides whose it is"
    if line is None:
        return f"no row has the id {student.platform_id}"
    if named and line not in named:  # As with a Moodle group, whose id is no participant's.
        return f"the id {student.platform_id} is that of {line.name}, but the name fits another row"
    return line


def _by_name_alone(named: set[Line]) -> Line | str:
    if len(named) == 1:
        return next(iter(named))
    return (
        f"{len(named)} rows have this name or login" if named else "no row has this name or login"
    )


def _spellings(line: Line) -> set[str]:
    """The family name first or last, and each alias, an address also without its domain."""
    words = line.name.replace(",", " ").split()
    orders = [" ".join(words[turn:] + words[:turn]) for turn in range(min(len(words), 10))]
    logins = [alias.partition("@")[0] for alias in line.aliases]
    return set(map(_squashed, [*orders, *line.aliases, *logins])) - {""}


def _squashed(name: str) -> str:
    """Keep what file names keep: not case, spaces, punctuation or the accents on Latin letters."""
    kept, base = [], ""
    for character in unicodedata.normalize("NFKD", name.casefold()):
        kind = unicodedata.category(character)[0]
        base = base if kind == "M" else character
        if kind in "LN" or (kind == "M" and not base.isascii()):
            kept.append(character)
    return "".join(kept)
