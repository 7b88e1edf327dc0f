"""Changes to one person: joining, editing, links, withdrawing, merging and deleting."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from judge.course.enrolment import Register, RosterRow, merged
from judge.course.grades import number
from judge.course.students import Student, name_and_id, roster_student, with_digest
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import access_file, marks, rosters
from judge.web.access_file import Access
from judge.web.changes import PendingChange, make_unasked
from judge.web.models import Course, HistoryEntry, LtiScore, Mark, Person
from judge.web.refusals import Refusal

_CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"


def class_code(course: Course) -> str | None:
    """It needs the secret key, so the database alone does not give it away."""
    if not course.joining:
        return None
    digest = salted_hmac("class code", course.joining, algorithm="sha256").digest()
    letters = "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:10])
    return f"{letters[:5]}-{letters[5:]}"


def join(student_id: str, name: str, access: Access) -> Person:
    return admit(replace(roster_student(student_id, name), typed_own_id=True), access)


def admit(student: Student, access: Access) -> Person:
    """A whole class may join at once, and a newcomer affects nobody, so this needs no proposal."""
    with access_file.locked(), transaction.atomic():
        marks.lock_course()
        if person := access.owner():  # The same form, sent twice.
            return person
        [holder] = rosters.people_like([student]).match([RosterRow(student)])
        if not holder:
            return _add(student, access)
        if holder.student.typed_own_id:
            _dispute(holder.student, student)
    raise Refusal(409, Message("people.id_joined"))


def _add(student: Student, access: Access) -> Person:
    keys = set(Person.objects.values_list("key", flat=True))
    rosters.require_room(len(keys) + 1)
    person = rosters.new_person(student, access, keys)
    person.save()
    marks.add_missing_marks()
    name = name_and_id(student)
    joined, added = Message("people.joined", name=name), Message("people.added", name=name)
    what = joined if student.typed_own_id else added
    HistoryEntry.objects.create(author=person.name, what=what, person=person)
    access_file.add_newcomer(person, access)
    return person


def _dispute(holder: Student, other: Student) -> None:
    """Either may be the id's owner, and only a teacher can tell which."""
    person = Person.objects.get(key=holder.key)
    if person.pk not in disputed():
        what = Message("people.id_disputed", name=name_and_id(holder), other=name_and_id(other))
        alerts = [Message("people.settle_dispute")]
        HistoryEntry.objects.create(what=what, alerts=alerts, needs_attention=True, person=person)


def disputed() -> set[int]:
    """The people whose id somebody else has typed too, until a teacher has looked into it."""
    entries = HistoryEntry.objects.filter(needs_attention=True, person__isnull=False)
    return set(entries.values_list("person", flat=True))


def take_over(pending: PendingChange, person: Person) -> Message:
    """A platform has said who owns a typed id. Whoever typed the id loses their way in."""
    pending.person = person
    rosters.confirm(pending, person, renews=True)
    return Message("people.taken_over", name=name_and_id(person.student))


def free_id(pending: PendingChange, typist: Student, owner: Student) -> Message:
    """A platform has another name for a typed id. The typist's work stays under a new id."""
    names = {"name": name_and_id(typist), "owner": name_and_id(owner)}
    person = Person.objects.get(key=typist.key)
    if person.student == typist:  # Otherwise a second launch, or a teacher, was quicker.
        edit(pending, person, id=(id := with_digest(typist.id, typist.key)))
        pending.alerts.append(Message("people.settle_freed_id", id=id, **names))
    return Message("people.id_freed", **names)


def teachers_access() -> Access:
    """Of the first teacher, who is made if there is none, and gets a new link if theirs is lost."""
    teachers = Person.objects.filter(role="teacher", link_hash__isnull=False).order_by("pk")
    if not teachers.exists():
        make_unasked(_add_teacher)
    elif not access_file.access_on_file(teachers[0]):
        make_unasked(lambda pending: replace_access(pending, teachers[0]))
    access = access_file.access_on_file(teachers[0])
    assert access
    return access


def _add_teacher(pending: PendingChange) -> Message:
    register, id = rosters.known_people(), "teacher"
    while register.holders(id):
        id += "_"
    pending.access.append(Access.new())
    student = replace(roster_student(id, "Teacher"), role="teacher")
    keys = set(Person.objects.values_list("key", flat=True))
    pending.added.append(rosters.new_person(student, pending.access[0], keys))
    return Message("people.added", name=name_and_id(student))


def add(pending: PendingChange, student: Student) -> Message:
    """An id that is nearly somebody's is a question, as in a roster."""
    _require_free([student.id], rosters.known_people())
    rosters.enrol(pending, [RosterRow(student)])
    if not pending.added:
        return Message("people.id_added", id=student.id)
    [pending.person] = pending.added
    return Message("people.added", name=name_and_id(student))


def _require_free(ids: Iterable[str], register: Register) -> None:
    for id in ids:
        for holder in register.holders(id):
            raise InputError(Message("people.id_taken", id=id, name=name_and_id(holder)))


def edit(pending: PendingChange, person: Person, **fields: Any) -> Message:
    """Only these fields of their row change. An earlier id that was checked still finds them."""
    everyone = list(Person.objects.all())
    old = person.student
    new = replace(old, **fields)
    if new.id != old.id and not old.typed_own_id:
        new = replace(new, aliases=tuple(each for each in (*new.aliases, old.id) if each != new.id))
    others = Register(each.student for each in everyone if each != person)
    _require_free({new.id, *new.aliases} - {old.id, *old.aliases}, others)
    pending.person = person
    rosters.update(pending, everyone, {person: new})
    return Message("people.edited", name=name_and_id(old))


def replace_access(pending: PendingChange, person: Person) -> Message:
    """The old link and token stop working, and so does every session of theirs."""
    pending.person, name = person, name_and_id(person.student)
    pending.access.append(access := Access.new(pending.form_key))
    pending.set(person, **access.hashes)
    if pending.author and pending.author != person:  # The teacher knows whom they give it to.
        rosters.confirm(pending, person, renews=False)
    if not person.is_withdrawn:
        return Message("people.link_replaced", name=name)
    pending.warnings.append(Message("people.will_return", name=name))
    return Message("people.returned", name=name)


def withdraw(pending: PendingChange, person: Person) -> Message:
    pending.person, name = person, name_and_id(person.student)
    if not person.is_withdrawn:
        pending.set(person, link_hash=None, token_hash=None)
        pending.warnings.append(Message("people.will_withdraw", name=name))
    return Message("people.withdrawn", name=name)


def delete(pending: PendingChange, person: Person) -> Message:
    name = name_and_id(person.student)
    pending.removed[person] = None
    pending.warnings.append(
        Message("people.will_delete", name=name, count=person.attempt_set.count())
    )
    pending.details += _grades_of(person)
    return Message("people.deleted", name=name)


def merge(pending: PendingChange, kept: Person, other_id: str) -> Message:
    """`kept` gains the other's attempts and ids. Where both have a setting, its own stands."""
    others = [each for each in rosters.known_people().holders(other_id) if each.key != kept.key]
    if not others:
        raise InputError(Message("people.no_other_account", id=other_id))
    other = Person.objects.get(key=min(others, key=lambda each: each.id != other_id).key)
    if other == pending.author:
        raise InputError(Message("people.own_account"))
    names = {"kept": name_and_id(kept.student), "other": name_and_id(other.student)}
    pending.person, pending.removed[other] = kept, kept
    pending.force(kept, **rosters.columns_of(merged(kept.student, other.student)))
    theirs = {mark.served_id: mark for mark in other.mark_set.defer("grade")}
    for mark in kept.mark_set.select_related("served").defer("grade"):
        pending.set_mark(mark.served, kept.key, **_merged_mark(mark, theirs[mark.served_id]))
    for member in other.ltimember_set.all():
        pending.force(member, person=kept.pk)
    sent = LtiScore.objects.filter(member__person=kept)
    pending.writes.append(lambda _: sent.update(review_at=timezone.now()))
    pending.warnings.append(Message("people.will_merge", **names))
    drafts = kept.answerdraft_set.filter(served__in=other.answerdraft_set.values("served"))
    if both := sorted(drafts.values_list("served__name", flat=True)):
        pending.warnings.append(Message("people.two_drafts", assignments=both))
    pending.details += _grades_of(other)
    return Message("people.merged", **names)


def _merged_mark(kept: Mark, other: Mark) -> dict[str, Any]:
    placed = other if other.group and not (kept.group or kept.person.is_staff) else kept
    adjusted = kept if kept.override else other
    return {
        "team": placed.team,
        "group": placed.group,
        "override": adjusted.override,
        "override_by": adjusted.override_by,
        "extension": max(filter(None, [kept.extension, other.extension]), default=None),
    }


def _grades_of(person: Person) -> list[Message]:
    """Their rows of the record go with them, so the entry keeps what they had."""
    grades = person.mark_set.filter(points__isnull=False).values_list("served__name", "points")
    name = name_and_id(person.student)
    return [
        Message("people.had_grade", name=name, assignment=a, grade=number(p)) for a, p in grades
    ]
