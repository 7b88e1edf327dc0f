"""Making people, groups and extensions follow a roster, by the rules of `judge.course`."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast

from judge.course import groups
from judge.course.assignment.model import digest
from judge.course.enrolment import (
    Match,
    Register,
    RosterRow,
    changed_since,
    differences,
    every_id,
    extended_by_row,
    is_named_alike,
    needs_new_link,
    updated,
)
from judge.course.students import Student, may_have_typed_wrong_id, name_and_id, with_digest
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.records import from_plain
from judge.web.access_file import Access, write_access_file
from judge.web.assignments import snapshot_of
from judge.web.changes import PendingChange, Question, make_unasked
from judge.web.models import Course, Person, ServedAssignment

MOST_PEOPLE = 20_000
_MOST_QUESTIONS = 100
_Pair = tuple[Student, Student]
"""A row, and the known person whom it may be."""
ROLE_NAMES = {
    "student": Message("people.student"),
    "assistant": Message("people.assistant"),
    "teacher": Message("people.teacher"),
}


def known_people() -> Register:
    return Register(Person.objects.values_list("student", flat=True))


def people_like(students: Iterable[Student]) -> Register:
    """Only those whom these rows may match, so that a newcomer does not wait for a large class."""
    ids = frozenset().union(*map(every_id, students))
    texts = Person.objects.values_list(Cast("student", TextField()), flat=True)
    parsed = map(_student_in, texts)
    return Register(student for student, own_ids in parsed if not ids.isdisjoint(own_ids))


@lru_cache(MOST_PEOPLE)
def _student_in(text: str) -> tuple[Student, frozenset[str]]:
    student = from_plain(json.loads(text), Student)
    return student, every_id(student)


def read_at_start(rows: Sequence[RosterRow] | None) -> None:
    """Only the cells that have changed in the file apply, so edits on the site stay."""
    if rows is not None:
        make_unasked(lambda pending: _follow_file(pending, rows))
        Course.objects.update(last_roster=list(rows))
    write_access_file()


def _follow_file(pending: PendingChange, rows: Sequence[RosterRow]) -> Message:
    last = Course.objects.get().last_roster
    matches = known_people().match(rows)
    stated = changed_since(last or (), rows)
    if last is None:  # An earlier release read it last, so a difference may be an edit on the site.
        for place, (row, match) in enumerate(zip(rows, matches, strict=True)):
            if match and match.is_sure:
                stated[place] = replace(row, given=frozenset())
                if any(getattr(row.student, n) != getattr(match.student, n) for n in row.given):
                    pending.alerts.append(
                        Message("people.row_differs", row=name_and_id(row.student))
                    )
    apply_rows(pending, [(row, match) for row, match in zip(stated, matches, strict=True) if row])
    return Message("people.roster_read")


def enrol(pending: PendingChange, rows: Sequence[RosterRow]) -> None:
    """Add the rows that are new, and change in the others what they state."""
    matches = known_people().match(rows)
    apply_rows(pending, list(zip(rows, matches, strict=True)))


def apply_rows(
    pending: PendingChange, rows: Sequence[tuple[RosterRow, Match | None]]
) -> list[Person | None]:
    """Give the person of each row, or None while that is an open question."""
    everyone = {person.key: person for person in Person.objects.all()}
    keys, known = set(everyone), defaultdict(list)
    answers = _ask_who(pending, [(r.student, m.student) for r, m in rows if m and not m.is_sure])
    answers |= _ask_owners(pending, rows)
    same = [match.student for row, match in rows if match and answers.get(row.student, True)]
    typed = [student for student in same if student.typed_own_id]
    renews = pending.ask(_may_renew(typed)) if typed else None
    found: list[Person | None] = [None] * len(rows)
    for place, (row, match) in enumerate(rows):
        is_known = match is not None and answers.get(row.student, True)
        if match and is_known and match.student.typed_own_id and renews is None:
            continue
        if match and is_known:
            found[place] = person = everyone[match.student.key]
            known[person].append(row)
        elif is_known is not None:
            pending.access.append(
                access := Access.new(pending.form_key if len(rows) == 1 else None)
            )
            found[place] = person = new_person(row.student, access, keys)
            pending.added.append(person)
            keys.add(person.key)
    require_room(len(keys))
    changed = {}
    for person, its_rows in known.items():  # After a merge, a roster may still have both rows.
        row, *others = sorted(its_rows, key=lambda each: each.student.id != person.shown_id)
        changed[person] = updated(person.student, row)
        for other in others:
            names = {"row": name_and_id(other.student), "name": name_and_id(person.student)}
            pending.warnings.append(Message("people.second_row", **names))
    update(pending, list(everyone.values()), changed)
    for person in changed:
        confirm(pending, person, bool(renews))
    return found


def confirm(pending: PendingChange, person: Person, renews: bool) -> None:
    """A typed id is now known to be theirs. With a new link, whoever typed it is shut out."""
    student = pending.edited(person).student
    if not student.typed_own_id:
        return
    pending.force(person, student=replace(student, typed_own_id=False))
    if renews and not person.is_withdrawn:
        pending.access.append(access := Access.new())
        pending.force(person, **access.hashes)
        pending.details.append(Message("people.link_replaced", name=name_and_id(student)))
    # An entry that waits for a teacher, and is about one person, is a dispute.
    pending.writes.append(lambda _: person.historyentry_set.update(needs_attention=False))


def update(
    pending: PendingChange, everyone: Sequence[Person], changed: Mapping[Person, Student]
) -> None:
    """Give people these rows, with all that follows from them and from those who are added."""
    pairs: list[tuple[Student | None, Student]] = [(None, each.student) for each in pending.added]
    for person, student in changed.items():
        if differences(person.student, student):
            if person == pending.author and student.role != person.role:
                raise InputError(Message("people.own_role"))
            pending.force(person, **columns_of(student))
            pairs.append((person.student, student))
            if needs_new_link(person.student, student):
                confirm(pending, person, renews=True)
                pending.warnings.append(Message("people.will_renew", name=name_and_id(student)))
    all_served = list(ServedAssignment.objects.filter(is_listed=True).order_by("name"))
    for old, new in pairs:
        _describe(pending, old, new)
        if new.due != (old.due if old else None):
            _extend(pending, all_served, new, old.due if old else None)
    if any(_group_of(new) != (_group_of(old) if old else "") for old, new in pairs):
        students = [changed.get(person, person.student) for person in everyone]
        for served in all_served:
            regroup(pending, served, students, asks=True)


def regroup(
    pending: PendingChange, served: ServedAssignment, known: Sequence[Student], asks: bool
) -> None:
    """Give one assignment the course's groups. If that moves work, the teacher decides."""
    students = {each.key: each for each in (*known, *(person.student for person in pending.added))}
    rows = served.mark_set.values_list("person__key", "team", "group")
    places = {person.key: (groups.alone(person.key), "") for person in pending.added}
    places |= {key: (team, group) for key, team, group in rows if key in students}
    before = {key: team for key, (team, _) in places.items()}
    after = groups.regrouped(before, {key: groups.team_key(students[key]) for key in before})
    authors = set(served.attempt_set.values_list("author__key", flat=True).distinct()) & set(before)
    if asks and groups.moves_work(before, after, authors) and not pending.ask(_may_regroup(served)):
        return
    for key, team in after.items():
        if places[key] != (team, group := _group_of(students[key])):
            pending.set_mark(served, key, team=team, group=group)


def new_person(student: Student, access: Access, keys: Collection[str]) -> Person:
    while student.key in keys:
        student = replace(student, key=with_digest(student.key.partition("~")[0], student.key))
    return Person(key=student.key, **columns_of(student), **access.hashes)


def columns_of(student: Student) -> dict[str, Any]:
    repeated = {"shown_id": student.id, "name": student.name, "role": student.role}
    return {"student": student, "group": student.group or "", **repeated}


def require_room(people: int) -> None:
    if people > MOST_PEOPLE:
        raise InputError(Message("people.too_many", most=MOST_PEOPLE))


def _group_of(student: Student) -> str:
    return (student.group or "") if student.role == "student" else ""


def _describe(pending: PendingChange, old: Student | None, new: Student) -> None:
    name = name_and_id(old or new)
    if new.role != (old.role if old else "student"):
        pending.warnings.append(
            Message("people.will_have_role", name=name, role=ROLE_NAMES[new.role])
        )
    if old is None:
        pending.details.append(Message("people.added", name=name))
        return
    for field in differences(old, new):
        before, after = (_shown(each, field) for each in (old, new))
        pending.details.append(
            Message(f"people.changed_{field}", name=name, before=before, after=after)
        )


def _shown(student: Student, field: str) -> Any:
    value = getattr(student, field)
    if field == "role":
        return ROLE_NAMES[value]
    if isinstance(value, tuple):
        return [": ".join(each) if isinstance(each, tuple) else each for each in value]
    return str(value or "")


def _extend(
    pending: PendingChange,
    all_served: Sequence[ServedAssignment],
    student: Student,
    old: datetime | None,
) -> None:
    """The extension that their row gave before goes, unless staff have changed it since."""
    by_name = {served.name: served for served in all_served}
    deadlines = {name: snapshot_of(each).assignment.deadline for name, each in by_name.items()}
    for served in all_served:
        theirs = served.mark_set.filter(person__key=student.key)
        if old and theirs.filter(extension=deadlines[served.name].local(old)):
            pending.set_mark(served, student.key, extension=None)
    if not student.due:
        return
    if name := extended_by_row(student, deadlines):
        pending.set_mark(by_name[name], student.key, extension=deadlines[name].local(student.due))
    else:
        pending.details.append(Message("people.due_extends_nothing", name=name_and_id(student)))


def _ask_who(pending: PendingChange, pairs: Sequence[_Pair]) -> dict[Student, bool | None]:
    """A spreadsheet may have dropped the zeros of a whole class, so many rows share a question."""
    alike = [pair for pair in pairs if is_named_alike(*pair)]
    others = [pair for pair in pairs if not is_named_alike(*pair)]
    bundles = [[pair] for pair in others] if len(others) <= _MOST_QUESTIONS else [others]
    answers: dict[Student, bool | None] = {}
    for bundle in filter(None, [alike, *bundles]):
        answers |= dict.fromkeys((row for row, _ in bundle), pending.ask(_are_same(bundle)))
    return answers


def _ask_owners(
    pending: PendingChange, rows: Sequence[tuple[RosterRow, Match | None]]
) -> dict[Student, None]:
    """The rows that must wait, since each would take over the work of whoever typed its id."""
    pairs = [
        (row.student, match.student)
        for row, match in rows
        if match and match.is_sure and "name" in row.given
        if may_have_typed_wrong_id(match.student, row.student.name)
    ]
    if not pairs or pending.ask(_are_owners(pairs)):
        return {}
    return dict.fromkeys(row for row, _ in pairs)


def _named(pairs: Sequence[_Pair]) -> list[Message]:
    return [
        Message("people.pair", row=name_and_id(row), name=name_and_id(known))
        for row, known in pairs
    ]


def _are_owners(pairs: Sequence[_Pair]) -> Question:
    named = _named(pairs)
    return Question(
        f"owners {digest([(row.name, known.key) for row, known in pairs])}",
        Message("people.ask_owners", pairs=named, count=len(pairs)),
        Message("people.same"),
        Message("people.not_owners"),
        Message("people.unasked_same", pairs=named, count=len(pairs)),
    )


def _are_same(pairs: Sequence[_Pair]) -> Question:
    named = _named(pairs)
    return Question(
        f"same {digest([(row.key, known.key) for row, known in pairs])}",
        Message("people.ask_same", pairs=named, count=len(pairs)),
        Message("people.same"),
        Message("people.not_same"),
        Message("people.unasked_same", pairs=named, count=len(pairs)),
    )


def _may_renew(students: Sequence[Student]) -> Question:
    names = list(dict.fromkeys(map(name_and_id, students)))
    return Question(
        f"renew {digest(names)}",
        Message("people.ask_renew", names=names),
        Message("people.renew"),
        Message("people.keep_links"),
        Message("people.unasked_renew", names=names),
    )


def _may_regroup(served: ServedAssignment) -> Question:
    return Question(
        f"regroup {served.name}",
        Message("people.ask_regroup", assignment=served.name),
        Message("people.regroup"),
        Message("people.keep_groups"),
        Message("people.unasked_regroup", assignment=served.name),
    )
