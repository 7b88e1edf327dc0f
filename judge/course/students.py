"""Who a student is, and how names are compared and made safe."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, get_args

from judge.messages import Message
from judge.support.terminal import printable

Platform = Literal["canvas", "moodle"]
Role = Literal["student", "assistant", "teacher"]
Cells = tuple[tuple[str, str], ...]
"""Pairs of heading and cell."""

MAX_STUDENTS = 100_000

_KEY_LENGTH = 48
_RESERVED_KEY = re.compile(r"(canvas|moodle)-.*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


@dataclass(frozen=True, kw_only=True)
class Student:
    key: str
    """Unique in the class, the same in a later download, and safe as a file name."""
    name: str
    """Two students may share one."""
    id: str = ""
    """As the roster has it."""
    platform: Platform | None = None
    platform_id: str | None = None
    """Canvas's user id or Moodle's participant id. Anonymous grading in Canvas hides it."""
    aliases: tuple[str, ...] = field(default=(), compare=False)
    """Logins, addresses, student numbers, and what a download calls them."""
    group: str | None = None
    due: datetime | None = None
    """An extension. If it is naive, it is in the assignment's time zone."""
    role: Role = "student"
    cells: Cells = field(default=(), compare=False)
    """The roster's other columns, such as an email address, which exports repeat."""
    typed_own_id: bool = False
    """They gave the id and the name themselves, so both may be somebody else's."""
    is_disputed: bool = False
    """Somebody else has typed the id too. The server says so only in what it gives out."""

    @property
    def shown_id(self) -> str:
        """The roster's own id. A platform's number needs the platform's name, as in the key."""
        return self.id if self.id and self.id != self.platform_id else self.key


def is_below(role: str, other: str) -> bool:
    from_the_lowest = get_args(Role)
    return from_the_lowest.index(role) < from_the_lowest.index(other)


def words(text: str) -> list[str]:
    """
    >>> words("O'Néil, Zoë")
    ['o', 'neil', 'zoe']
    """
    kept, base = [], ""
    for character in unicodedata.normalize("NFKD", text).casefold():
        kind = unicodedata.category(character)[0]
        base = base if kind == "M" else character
        if kind != "M" or not base.isascii():  # In other scripts, a mark may be a vowel.
            kept.append(character if kind in "LMN" else " ")
    return "".join(kept).split()


def canonical(text: str) -> str:
    """Two ids, or two groups' names, are the same if only their case, width or spaces differ.

    >>> canonical("Ｓ 001"), canonical("00731"), canonical("Team C++")
    ('s001', '00731', 'teamc++')
    """
    plain = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[\s\u200b\u2060\ufeff]", "", plain)


def typed_id(text: str) -> str:
    """A Chinese keyboard may type wide digits, which no spreadsheet finds in a class list.

    >>> typed_id("Ｓ２０２４")
    'S2024'
    """
    return unicodedata.normalize("NFKC", text).strip()


def fold(text: str) -> str:
    """Keep what file names and spreadsheets keep of a name. It is too loose to say who is who.

    >>> fold("Lee, Zoë"), fold("0071"), fold("7 (1)")
    ('leezoe', '71', '7 1')
    """
    folded = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words(text))) or text.strip()
    return folded.lstrip("0") or folded if folded.isdecimal() else folded


def may_have_typed_wrong_id(known: Student, name: str) -> bool:
    """`name` is what a sheet has for their id. A name with fewer words is still the same name.

    >>> hal = replace(roster_student("8", "Hal Oz"), typed_own_id=True)
    >>> [may_have_typed_wrong_id(hal, name) for name in ("Oz, Hal J.", "HalOz", "Ivy Oz")]
    [False, False, True]
    """
    if not known.typed_own_id or fold(known.name) == fold(name):
        return False
    own, other = set(words(known.name)), set(words(name))
    return not (own <= other or other <= own)


def name_order(student: Student) -> tuple[str, str]:
    return student.name.casefold(), student.key


def listed_names(names: Sequence[str]) -> Message:
    """
    >>> print(listed_names(["Ann", "Bo"]), listed_names(["Lee, Ann", "Ray, Bo"]), sep=" | ")
    Ann and Bo | “Lee, Ann” and “Ray, Bo”
    """
    if any("," in name for name in names):
        return Message("roster.names", names=[Message("roster.quoted", name=n) for n in names])
    return Message("roster.names", names=names)


def name_and_id(student: Student) -> str:
    return f"{student.name} ({student.id or student.key})"


def with_cells(
    header: Sequence[str], rows: Sequence[tuple[Sequence[str], Cells]]
) -> tuple[list[str], list[list[str]]]:
    """Add the roster's other columns to a table. No heading stands twice.

    >>> with_cells(["id"], [(["1"], (("id", "x"),)), (["2"], ())])
    (['id', 'id_'], [['1', 'x'], ['2', '']])
    """
    added = list(dict.fromkeys(heading for _, cells in rows for heading, _ in cells))
    headings = list(header)
    for heading in added:
        while heading in headings:
            heading += "_"
        headings.append(heading)
    by_heading = ((row, dict(cells)) for row, cells in rows)
    return headings, [[*row, *(cells.get(h, "") for h in added)] for row, cells in by_heading]


def named_student(name: str) -> Student:
    """A student who is known only by the name of a file or folder."""
    return Student(key=safe_key(name), name=printable(name))


def roster_student(id: str, name: str) -> Student:
    return Student(key=safe_key(id), name=printable(name or id), id=id)


def platform_student(platform: Platform, platform_id: str, name: str) -> Student:
    key, shown = f"{platform}-{safe_key(platform_id)}", printable(name) or platform_id
    return Student(key=key, name=shown, platform=platform, platform_id=platform_id)


def safe_key(name: str) -> str:
    key = re.sub(r"[^\w .,()@+-]|^[\W]|[ .]$", "_", name[:_KEY_LENGTH])
    return with_digest(f"_{key}", name) if key != name or _RESERVED_KEY.fullmatch(key) else key


def with_digest(key: str, name: str) -> str:
    """Set a key apart from any other. No key has a `~` of its own."""
    return f"{key}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def with_distinct_keys(students: Sequence[Student]) -> list[Student]:
    """Keys name files, and some file systems take `Ann` and `ann` for one name."""
    uses = Counter(student.key.casefold() for student in students)
    return [
        replace(each, key=with_digest(each.key, each.key))
        if uses[each.key.casefold()] > 1
        else each
        for each in students
    ]
