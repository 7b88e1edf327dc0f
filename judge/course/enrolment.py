"""What a roster says of the people who are already known: who each row is, and what it changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from judge.course.assignment import Deadline
from judge.course.students import Student, canonical, fold, name_and_id, words
from judge.messages import Message
from judge.support.errors import InputError


@dataclass(frozen=True)
class RosterRow:
    student: Student
    given: frozenset[str] = frozenset()
    """Which of name, group, role and due it states. The others are only defaults."""
    id_is_passing: bool = False
    """The id is a number that the next export may give to somebody else."""


@dataclass(frozen=True)
class Match:
    student: Student
    is_sure: bool = True
    """If not, only a teacher can say whether the two are one person."""


class Register:
    """The known people by all of their ids. Unlike a `Directory`, it never goes by a name alone."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        self._by_near_id: dict[str, list[Student]] = defaultdict(list)
        self._by_number: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            if student.id == student.platform_id:
                self._by_number[student.id].append(student)
            for id in _sure_ids(RosterRow(student)):
                self._by_id[id].append(student)
            for id in (*_near_ids(student), _name_as_id(student)):
                self._by_near_id[id].append(student)

    def holders(self, id: str) -> list[Student]:
        """For an id that somebody has typed, which may be the number that the site shows."""
        return self._by_id.get(canonical(id)) or self._by_number.get(canonical(id), [])

    def match(self, rows: Sequence[RosterRow]) -> list[Match | None]:
        """None for somebody new. Raises InputError if a row has the ids of two people."""
        # An address that several rows share, such as a parent's, says nothing of who they are.
        uses = Counter(id for row in rows for id in _sure_ids(row))
        found = [self._with_own_id(row) for row in rows]
        claimed = {match.student.key for match in found if match}
        for place, row in enumerate(rows):
            ids = {id for id in _sure_ids(row) if uses[id] == 1}
            found[place] = found[place] or self._with_other_id(row, ids, claimed)
        claimed = {match.student.key for match in found if match}
        return [match or self._near(row, claimed) for row, match in zip(rows, found, strict=True)]

    def _with_own_id(self, row: RosterRow) -> Match | None:
        """An earlier release may have made accounts for both `ab12` and `AB12`."""
        own = _own_id(row)

        def distance(each: Student) -> tuple[bool, bool]:
            return _own_id(RosterRow(each)) != own, each.id != row.student.id

        fits = self._by_id.get(own)
        return Match(min(fits, key=distance)) if fits else None

    def _with_other_id(self, row: RosterRow, ids: set[str], claimed: set[str]) -> Match | None:
        fits = {each for id in ids for each in self._by_id.get(id, ()) if each.key not in claimed}
        if len(fits) > 1:
            name, names = name_and_id(row.student), sorted(map(name_and_id, fits))
            raise InputError(Message("roster.two_accounts", row=name, names=names))
        for known in fits:  # If all that they share is an address, the name must agree too.
            is_sure = _own_id(RosterRow(known)) in ids or is_named_alike(known, row.student)
            return Match(known, is_sure)
        return None

    def _near(self, row: RosterRow, claimed: set[str]) -> Match | None:
        """The same number under the same name is one person. Lost zeros or signs are a question."""
        new = row.student
        ids = _near_ids(new) | ({_name_as_id(new)} if row.id_is_passing else set())
        fits = [s for id in ids for s in self._by_near_id.get(id, ()) if s.key not in claimed]
        fits = [each for each in fits if not (new.platform and each.platform == new.platform)]
        best = min(fits, key=lambda each: (not is_named_alike(each, new), each.key), default=None)
        if best is None:
            return None
        claimed.add(best.key)
        has_number = new.id in (best.id, best.platform_id)
        return Match(best, is_sure=has_number and is_named_alike(best, new))


def every_id(student: Student) -> frozenset[str]:
    """A row matches only somebody with whom it shares one of these."""
    return frozenset({*_sure_ids(RosterRow(student)), *_near_ids(student), _name_as_id(student)})


def updated(known: Student, row: RosterRow) -> Student:
    """Only what the row states changes. Its ids are added to those that find the person."""
    new = row.student
    ids = (*known.aliases, *([new.id] if _own_id(row) == canonical(new.id) else []), *new.aliases)
    aliases = {canonical(id): id for id in reversed(ids) if canonical(id) != canonical(known.id)}
    return replace(
        known,
        **{name: getattr(new, name) for name in row.given},
        aliases=tuple(sorted(aliases.values(), key=ids.index)),
        platform=new.platform or known.platform,
        platform_id=new.platform_id or known.platform_id,
        cells=tuple((dict(known.cells) | dict(new.cells)).items()),
    )


def merged(kept: Student, other: Student) -> Student:
    """`kept` gains the other's ids, and their group if it has none."""
    return replace(updated(kept, RosterRow(other)), group=kept.group or other.group)


def extended_by_row(student: Student, deadlines: Mapping[str, Deadline]) -> str | None:
    """A row's `due` does not say which assignment it is for, so only one may fit it."""
    due = student.due
    fitting = [name for name, each in deadlines.items() if due and each.due and each.extends(due)]
    if len(fitting) > 1:
        name = name_and_id(student)
        raise InputError(Message("people.due_unclear", name=name, assignments=fitting))
    return fitting[0] if fitting else None


def needs_new_link(known: Student, new: Student) -> bool:
    """A student may have typed an assistant's id, so a role never goes to such a link."""
    return known.typed_own_id and new.role != "student"


def changed_since(before: Sequence[RosterRow], rows: Sequence[RosterRow]) -> list[RosterRow | None]:
    """For each row, the cells that differ, or None if none does. A new row differs in all."""
    earlier = {canonical(row.student.id): row.student for row in before}
    return [_changed(earlier.get(canonical(row.student.id)), row) for row in rows]


def _changed(old: Student | None, row: RosterRow) -> RosterRow | None:
    if old is None:
        return row
    new = row.student
    given = frozenset(name for name in row.given if getattr(new, name) != getattr(old, name))
    cells = tuple(cell for cell in new.cells if cell not in old.cells)
    return replace(row, student=replace(new, cells=cells), given=given) if given or cells else None


def differences(old: Student, new: Student) -> list[str]:
    """The names of the fields that differ."""
    names = ("id", "name", "group", "role", "due", "aliases", "platform_id", "cells")
    return [name for name in names if getattr(old, name) != getattr(new, name)]


def _own_id(row: RosterRow) -> str:
    """A platform's number may equal another student's id by chance, so it is kept apart."""
    student = row.student
    if student.id == student.platform_id:
        return f"{student.platform} {student.platform_id}"
    return "" if row.id_is_passing else canonical(student.id)


def _sure_ids(row: RosterRow) -> set[str]:
    student = row.student
    on_platform = f"{student.platform} {student.platform_id}" if student.platform_id else ""
    return {_own_id(row), on_platform, *map(canonical, student.aliases)} - {""}


def _near_ids(student: Student) -> set[str]:
    return {fold(id) for id in (student.id, student.platform_id, *student.aliases) if id}


def _name_as_id(student: Student) -> str:
    """For a row that has no lasting id, a namesake is worth a question."""
    return f"named: {_name_of(student)}"


def is_named_alike(one: Student, other: Student) -> bool:
    return _name_of(one) == _name_of(other)


def _name_of(student: Student) -> list[str]:
    return sorted(words(student.name))
