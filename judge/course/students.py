"""Who a student is, and the one way to find a student by a name or an id.

In doubt, nobody is found: a missing grade is noticed, and a wrong one is not.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from judge.support.errors import InputError
from judge.support.terminal import printable
from judge.support.text import listed, no_such

Platform = Literal["canvas", "moodle"]
Role = Literal["student", "assistant", "teacher"]

MAX_STUDENTS = 100_000

_KEY_LENGTH = 48
_RESERVED_KEY = re.compile(r"(canvas|moodle)-.*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
_MOST_WORDS_IN_A_NAME = 10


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


class Directory:
    """Finds students whatever the letter case, punctuation, accents and place of the surname."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = list(dict.fromkeys(students))
        self._by_spelling: dict[str, set[Student]] = defaultdict(set)
        self._by_platform_id: dict[str | None, set[Student]] = defaultdict(set)
        for student in self.students:
            self._by_platform_id[student.platform_id].add(student)
            for spelling in _spellings(student):
                self._by_spelling[spelling].add(student)

    def fitting(self, text: str) -> set[Student]:
        """Everyone who has this name, id, login or address."""
        return set(self._by_spelling.get(fold(text), ()))

    def find(self, text: str) -> Student | None:
        """The student whom someone means by typing this. Raises InputError if several fit."""
        text = text.strip()
        fits = self.fitting(text) | self._by_platform_id.get(text, set())
        fits = {each for each in fits if each.key == text != each.name} or fits
        fits = {each for each in fits if text in (each.name, _in_full(each))} or fits
        if len(fits) > 1:
            choices = ", ".join(sorted(s.key if s.key != s.name else _in_full(s) for s in fits))
            raise InputError(f"{len(fits)} students are called {text!r}; give one of: {choices}")
        return fits.pop() if fits else None

    def require(self, text: str) -> Student:
        if student := self.find(text):
            return student
        raise InputError(no_such("student", text, [each.name for each in self.students]))

    def pair(self, others: Sequence[Student]) -> list[Student | str]:
        """For each student of another list, give the same person here, or why there is none."""
        found = [self._same_as(other) for other in others]
        claims: dict[Student | str, list[Student]] = defaultdict(list)
        for other, match in zip(others, found, strict=True):
            claims[match].append(other)
        for place, match in enumerate(found):
            if isinstance(match, Student):
                rivals = [s for s in claims[match] if _has_same_id(s, match)] or claims[match]
                if rivals != [others[place]]:
                    found[place] = f"someone else also fits {match.name}"
        return found

    def _same_as(self, other: Student) -> Student | str:
        if other.platform and not other.platform_id and not other.id:
            return "anonymous grading hides whose it is"
        # Under blind marking, Moodle's `Participant_7` is the worksheet's `Participant 7`.
        named = self.fitting(other.name) or self.fitting(f"{other.name} {other.platform_id}")
        for student in self._by_platform_id.get(other.platform_id or "", ()):
            if student.platform == other.platform:
                return _confirmed(student, other, named)

        texts = [text for text in (other.id, *other.aliases) if text != other.platform_id]
        known = {s for text in texts for s in self.fitting(text) if s.platform_id != text}
        if known and named and not known & named:
            return f"the id fits {names_of(known)}, but the name fits {names_of(named)}"
        fits = known & named or known or named
        # With another id on the same platform, it is a namesake, who may have left the course.
        fits = {s for s in fits if not (other.platform and s.platform == other.platform)}
        if len(fits) != 1:
            fits = self._settled_by_number(other, fits)
        if len(fits) > 1:
            return f"the name fits {names_of(fits)}"
        return fits.pop() if fits else "nobody has this name or id"

    def _settled_by_number(self, other: Student, fits: set[Student]) -> set[Student]:
        """A roster's ids may be the platform's, or equal them by chance, as Moodle's often do."""
        if number := other.platform_id:
            numbered = {each for each in self.fitting(number) if each.id == number}
        else:
            numbered = self._by_platform_id.get(other.id, set())
        on_canvas = {s for s in numbered if {s.platform, other.platform} == {"canvas", None}}
        return fits & numbered or fits or on_canvas


def _has_same_id(one: Student, other: Student) -> bool:
    is_same = (one.platform, one.platform_id) == (other.platform, other.platform_id)
    return is_same and one.platform_id is not None


def _confirmed(student: Student, other: Student, named: set[Student]) -> Student | str:
    """Moodle numbers groups as it does participants, so there the name must agree as well."""
    agrees = student.platform == "canvas" or set(words(student.name)) & set(words(other.name))
    if student in named or (agrees and not named):
        return student
    return f"the id {other.platform_id} is that of {student.name}, who has another name"


def names_of(students: Iterable[Student]) -> str:
    return listed(sorted(f"{each.name} ({each.id or each.key})" for each in students))


def _in_full(student: Student) -> str:
    return f"{student.name} ({student.key})"


def _spellings(student: Student) -> set[str]:
    name = words(student.name)
    turns = range(1, min(len(name), _MOST_WORDS_IN_A_NAME))
    orders = [" ".join(name[turn:] + name[:turn]) for turn in turns]
    ids = (student.id, *student.aliases)
    logins = [each.partition("@")[0] for each in ids]
    spellings = {student.name, student.key, _in_full(student), *orders, *ids, *logins}
    return {fold(spelling) for spelling in spellings} - {""} or {fold(student.key)}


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


def fold(text: str) -> str:
    """Keep what file names and spreadsheets keep of a name or a number.

    >>> fold("Lee, Zoë"), fold("0071"), fold("7 (1)")
    ('leezoe', '71', '7 1')
    """
    folded = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words(text))) or text.strip()
    return folded.lstrip("0") or folded if folded.isdecimal() else folded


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
