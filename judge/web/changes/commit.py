"""From a change to its proposal, and from a proposal to the database."""

from collections import Counter, defaultdict
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import F, Max, Model
from django.utils import timezone

from judge.course.assignment.model import digest
from judge.messages import Message
from judge.web import access_file, answer_drafts, marks
from judge.web.bulk import update_rows
from judge.web.changes.effect import ChangeEffect, effect_of
from judge.web.changes.pending import PendingChange, StaffChange
from judge.web.models import Attempt, HistoryEntry, Mark, Person, ServedAssignment


@dataclass(frozen=True)
class Proposal:
    what: Message
    pending: PendingChange
    effect: ChangeEffect
    last_entry: int | None
    """It holds until there is a later one."""

    @property
    def stamp(self) -> str:
        """Consent is given to this effect, and to no other."""
        return digest(self.effect.moves, self.effect.warnings)

    def must_ask(self, agreed: str | None) -> bool:
        return bool(self.pending.open_questions) or (
            self.effect.needs_consent and agreed != self.stamp
        )


def propose(change: StaffChange, pending: PendingChange) -> Proposal:
    last_entry = _last_entry()
    what = change(pending)
    return Proposal(what, pending, effect_of(pending), last_entry)


def commit(proposal: Proposal) -> bool:
    """False if the course has changed since it was proposed. Propose it again then."""
    pending, touched = proposal.pending, proposal.effect.touched
    if pending.is_empty:
        return True
    for served, part in touched.items():  # What is already due must not be blamed on this change.
        marks.refresh_stale(served, among=part.teams)
    changes_people = (
        pending.added or pending.removed or any(type(r) is Person for r in pending.edits)
    )
    secrets = chain.from_iterable(pending.access)
    rewriting = access_file.rewritten(secrets) if changes_people else nullcontext(lambda: None)
    with rewriting as prepare_access_file, transaction.atomic():
        marks.lock_course()
        if not _still_holds(proposal):
            return False
        _write(proposal)
        prepare_access_file()
    for served, part in touched.items():
        marks.refresh_stale(served, among=part.to_grade)
    return True


def make_unasked(change: StaffChange) -> None:
    """Where there is nobody to ask, open questions and falling grades become alerts."""
    while True:
        proposal = propose(change, pending := PendingChange())
        pending.alerts += filter(None, (question.unasked for question in pending.open_questions))
        if names := [move.student for move in proposal.effect.moves if move.is_fall]:
            pending.alerts.append(Message("changes.fell_unasked", names=names))
        if commit(proposal):
            return


def _last_entry() -> int | None:
    last: int | None = HistoryEntry.objects.aggregate(last=Max("pk"))["last"]
    return last


def _still_holds(proposal: Proposal) -> bool:
    return _last_entry() == proposal.last_entry and all(
        _attempts_of(served, part.teams) == part.attempts
        for served, part in proposal.effect.touched.items()
    )


def _attempts_of(served: ServedAssignment, teams: set[str]) -> Counter[bool]:
    members = served.mark_set.filter(team__in=teams).values("person")
    states = served.attempt_set.filter(author__in=members).values_list("state", flat=True)
    return Counter(state == Attempt.State.DONE for state in states)


def _write(proposal: Proposal) -> None:
    pending = proposal.pending
    Person.objects.bulk_create(pending.added)
    entry = HistoryEntry.objects.create(
        author=pending.author.name if pending.author else "",
        what=proposal.what,
        details=[*pending.details, *proposal.effect.warnings],
        alerts=pending.alerts,
        needs_attention=bool(pending.alerts),
        served=pending.served,
        person=pending.person,
        form_key=pending.form_key and access_file.hashed(pending.form_key),
    )
    by_model: dict[type[Model], list[Any]] = defaultdict(list)
    for row, values in pending.edits.items():
        by_model[type(row)].append(({"id": row.pk}, values))
    if pending.added:
        marks.add_missing_marks()
    keys = {key for edits in pending.marks.values() for key in edits}
    ids = dict(Person.objects.filter(key__in=keys).values_list("key", "pk"))
    for served, edits in pending.marks.items():
        by_model[Mark] += [({"served": served.pk, "person": ids[k]}, v) for k, v in edits.items()]
    for model, rows in by_model.items():
        update_rows(model, rows)
    for person, heir in pending.removed.items():
        # An assignment whose folder is away follows when it comes back.
        teams = Mark.objects.filter(person__in=[person, heir or person]).values("team")
        away = Mark.objects.filter(served__is_listed=False, team__in=teams)
        away.update(cause=entry, stale_at=timezone.now())
        if heir:
            person.attempt_set.update(author=heir)
            person.historyentry_set.update(person=heir)
            answer_drafts.hand_over(person, heir)
        Person.objects.filter(pk=person.pk).delete()
    for served, part in proposal.effect.touched.items():
        served.mark_set.filter(team__in=part.to_grade).update(cause=entry, stale_at=timezone.now())
    if Person in by_model or pending.removed:  # The standings leave out staff and the withdrawn.
        ServedAssignment.objects.update(revision=F("revision") + 1)
    for write in pending.writes:
        write(entry)
