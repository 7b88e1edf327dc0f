"""Changes to one assignment: extensions, overrides, closing, releasing and rejudging."""

from datetime import datetime

from judge.course.grades import Override
from judge.course.grading.scoring import JudgedAttempt
from judge.course.students import name_and_id
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import marks, rosters
from judge.web.assignments import Snapshot, last_served
from judge.web.changes import PendingChange, Question
from judge.web.changes.pending import with_values
from judge.web.models import Attempt, HistoryEntry, Mark, Person, ServedAssignment
from judge.web.teams import Team, team_key_of, team_of


def extend(
    pending: PendingChange, served: ServedAssignment, person: Person, due: datetime | None
) -> Message:
    """It says the time that then applies, which may be a partner's."""
    team, name = team_of(served, person), name_and_id(person.student)
    deadline, mark = team.assignment.deadline, team.mark_of(person.pk)
    due = due and deadline.local(due)
    if due and deadline.due is None:
        raise InputError(Message("changes.no_due_time"))
    if due and deadline.due and not deadline.extends(due):
        raise InputError(Message("changes.not_later", due=deadline.show(deadline.due)))
    pending.served, pending.person = served, person
    if due != mark.extension:
        pending.set_mark(served, person.key, extension=due)
    members = [with_values(m, {"extension": due}) if m is mark else m for m in team.marks]
    applies = deadline.due_for(Team.of(served, team.key, members, []).extension)
    if due:
        done = Message("changes.extended", name=name, time=deadline.show(due))
    else:
        done = Message("changes.extension_removed", name=name)
    if applies and applies != due:
        return Message.joined(
            done, Message("changes.time_that_applies", time=deadline.show(applies))
        )
    return done


def override(
    pending: PendingChange, served: ServedAssignment, person: Person, new: Override | None
) -> Message:
    team = team_of(served, person)
    chosen = [team.mark_of(person.pk)]
    partners = [mark for mark in team.marks if mark not in chosen and mark.override != new]
    if partners and pending.ask(_whole_group(person, partners)):
        chosen += partners
    if new and new.relative and team.grade(chosen[0]).earned is None:
        raise InputError(Message("changes.nothing_to_add_to"))
    pending.served, pending.person = served, person
    author = pending.author.name if new and pending.author else ""
    for mark in chosen:
        if mark.override != new:
            pending.set_mark(served, mark.person.key, override=new, override_by=author)
    names = [name_and_id(mark.person.student) for mark in chosen]
    if new is None:
        return Message("changes.override_removed", names=names)
    return Message("changes.override_set", names=names, points=new.shown, reason=new.reason)


def set_closed(pending: PendingChange, served: ServedAssignment, is_closed: bool) -> Message:
    pending.served = served
    if served.is_closed != is_closed:
        pending.set(served, is_closed=is_closed)
        pending.writes.append(lambda entry: marks.await_hidden_tests(served, entry))
    return Message("changes.closed") if is_closed else Message("changes.reopened")


def set_released(pending: PendingChange, served: ServedAssignment, is_released: bool) -> Message:
    pending.served = served
    pending.set(served, is_released=is_released)
    return Message("changes.released") if is_released else Message("changes.withheld")


def use_course_groups(pending: PendingChange, served: ServedAssignment) -> Message:
    pending.served = served
    rosters.regroup(
        pending, served, list(Person.objects.values_list("student", flat=True)), asks=False
    )
    return Message("changes.regrouped")


def rejudge(pending: PendingChange, name: str, new: Snapshot, afresh: bool) -> Message:
    """What the tests will find cannot be known first, so grades are recorded as they settle."""
    if served := last_served(name):
        pending.new_versions[served] = new.assignment
    pending.writes.append(lambda entry: marks.serve_anew(name, new, afresh, entry))
    return Message("changes.rejudged")


def judge_again(pending: PendingChange, attempt: Attempt) -> Message:
    """One attempt, which may have been cancelled."""

    def write(entry: HistoryEntry) -> None:
        row, unjudged = (
            Attempt.objects.filter(pk=attempt.pk),
            JudgedAttempt(time=attempt.received_at),
        )
        row.filter(is_cancelled=True).update(
            is_cancelled=False, state=Attempt.State.QUEUED, result=unjudged
        )
        team = team_key_of(attempt.served_id, attempt.author_id)
        members = attempt.served.mark_set.filter(team=team)
        members.update(is_final=False)
        members.filter(awaited=None).update(awaited=entry)
        marks.judge_again(row, afresh=True)

    pending.served, pending.person = attempt.served, attempt.author
    pending.writes.append(write)
    return Message(
        "changes.judged_again", number=attempt.number, name=name_and_id(attempt.author.student)
    )


def _whole_group(person: Person, partners: list[Mark]) -> Question:
    name, others = name_and_id(person.student), [name_and_id(m.person.student) for m in partners]
    text = Message("changes.ask_whole_group", name=name, partners=others)
    return Question(
        "whole group",
        text,
        Message("changes.whole_group"),
        Message("changes.only", name=name),
    )
