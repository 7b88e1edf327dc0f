"""Finding a student by a name or an id, as a file name, a sheet or a teacher spells it.

In doubt, nobody is found: a missing grade is noticed, and a wrong one is not.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from judge.course.students import (
    Student,
    fold,
    listed_names,
    may_have_typed_wrong_id,
    name_and_id,
    words,
)
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.text import suggestion

_MOST_WORDS_IN_A_NAME = 10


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
        fits = fits or {each for each in self.students if _in_full(each) == text}
        # The exact spelling settles a doubt: first that of a key, then that of a name.
        fits = {each for each in fits if each.key == text and each.name != text} or fits
        fits = {each for each in fits if text in (each.name, _in_full(each))} or fits
        if len(fits) > 1:
            choices = sorted(s.key if s.key != s.name else _in_full(s) for s in fits)
            raise InputError(Message("roster.namesakes", name=text, choices=choices))
        return fits.pop() if fits else None

    def require(self, text: str) -> Student:
        if student := self.find(text):
            return student
        hint = suggestion(text, [each.name for each in self.students])
        raise InputError(Message.joined(Message("roster.no_student", name=text), hint))

    def pair(self, others: Sequence[Student]) -> list[Student | Message]:
        """For each student of another list, give the same person here, or why there is none."""
        found = [self._same_as(other) for other in others]
        claims: dict[Student, list[Student]] = defaultdict(list)
        for other, match in zip(others, found, strict=True):
            if isinstance(match, Student):
                claims[match].append(other)
        for place, match in enumerate(found):
            if isinstance(match, Student):
                rivals = [s for s in claims[match] if _has_same_id(s, match)] or claims[match]
                rivals = [s for s in rivals if not s.typed_own_id] or rivals
                if rivals != [others[place]]:
                    found[place] = Message("roster.rival_fits", name=match.name)
        return found

    def _same_as(self, other: Student) -> Student | Message:
        """By the platform's id if both have one, and otherwise by other ids and by name."""
        if other.platform and not other.platform_id and not other.id:
            return Message("roster.anonymous")
        # Under blind marking, Moodle's `Participant_7` is the worksheet's `Participant 7`.
        by_name = self.fitting(other.name) or self.fitting(f"{other.name} {other.platform_id}")
        for student in self._by_platform_id.get(other.platform_id or "", ()):
            if student.platform == other.platform:
                return _confirmed(student, other, by_name)

        ids = [text for text in (other.id, *other.aliases) if text != other.platform_id]
        by_id = {s for text in ids for s in self.fitting(text) if s.platform_id != text}
        if by_id and by_name and by_id.isdisjoint(by_name):
            return Message(
                "roster.id_against_name", by_id=names_of(by_id), by_name=names_of(by_name)
            )
        if by_id and not by_name and all(may_have_typed_wrong_id(other, s.name) for s in by_id):
            return Message("roster.typed_id_of_another", names=names_of(by_id))
        fits = (by_id & by_name) or by_id or by_name
        if other.platform:  # With another id there, it is a namesake, who may have left the course.
            fits = {each for each in fits if each.platform != other.platform}
        if len(fits) != 1:
            fits = self._settled_by_number(other, fits)
        if len(fits) > 1:
            return Message("roster.name_fits", names=names_of(fits))
        return fits.pop() if fits else Message("roster.nobody_fits")

    def _settled_by_number(self, other: Student, fits: set[Student]) -> set[Student]:
        """A roster's ids may be the platform's, or equal them by chance, as Moodle's often do."""
        if number := other.platform_id:
            numbered = {each for each in self.fitting(number) if each.id == number}
        else:
            numbered = self._by_platform_id.get(other.id, set())
        on_canvas = {s for s in numbered if {s.platform, other.platform} == {"canvas", None}}
        return (fits & numbered) or fits or on_canvas


def _has_same_id(one: Student, other: Student) -> bool:
    is_same = (one.platform, one.platform_id) == (other.platform, other.platform_id)
    return is_same and one.platform_id is not None


def _confirmed(student: Student, other: Student, by_name: set[Student]) -> Student | Message:
    """Moodle numbers groups as it does participants, so there the name must agree as well."""
    agrees = student.platform == "canvas" or set(words(student.name)) & set(words(other.name))
    if student in by_name or (agrees and not by_name):
        return student
    return Message("roster.id_of_another", id=other.platform_id, name=student.name)


def names_of(students: Iterable[Student]) -> Message:
    return listed_names(sorted(map(name_and_id, students)))


def _in_full(student: Student) -> str:
    return f"{student.name} ({student.key})"


def _spellings(student: Student) -> set[str]:
    name = words(student.name)
    turns = range(1, min(len(name), _MOST_WORDS_IN_A_NAME))
    orders = [" ".join(name[turn:] + name[:turn]) for turn in turns]
    ids = (student.id, *student.aliases)
    logins = [each.partition("@")[0] for each in ids]
    spellings = {student.name, student.key, *orders, *ids, *logins}
    if student.key != student.name:  # `li (li)` must not make `lili` a name of theirs.
        spellings.add(_in_full(student))
    return {fold(spelling) for spelling in spellings} - {""} or {fold(student.key)}
