"""Accepting an attempt, which is on disk before anybody is told so, and cancelling one."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from django.db import transaction

from judge.course.grades import NOT_RUN
from judge.course.grading.scoring import JudgedAttempt
from judge.course.students import name_and_id
from judge.messages import Message
from judge.web import accidents, queue
from judge.web.assignments import snapshot_of
from judge.web.marks import lock, refresh
from judge.web.models import Attempt, HistoryEntry, Mark, Person, ServedAssignment, Task, Upload
from judge.web.refusals import Refusal, count_use
from judge.web.teams import Team, team_of

MOST_PER_MINUTE = 60
MOST_ATTEMPTS = 500
MOST_STORED_BYTES = 256 << 20
"""These two are for one team in one assignment."""


def accept(
    served: ServedAssignment,
    author: Person,
    files: Mapping[str, bytes],
    now: datetime,
    agreed: Collection[str] | None = None,
) -> tuple[Attempt, bool]:
    """Give the attempt, and whether it is new: the same files sent twice in a row are one attempt.

    `now` is when the last byte arrived: later waits are not the student's. `agreed` has the keys of
    the cautions that the author has seen, or is None if they cannot be asked. Raises Refusal.
    """
    size, files_digest = sum(map(len, files.values())), accidents.digest_of(files)
    if any(name.lower().endswith(".zip") for name in files):  # Looking into one can take a while.
        count_use(author.key, "zip")
    no_answer = accidents.why_no_answer(snapshot_of(served), files)
    with transaction.atomic():
        team = team_of(lock(served.pk), author)
        if earlier := accidents.repeated_attempt(team, files_digest):
            return earlier, False
        if reason := why_closed(team, author, now):
            raise Refusal(403, reason)
        if no_answer:
            raise Refusal(400, Message.joined(no_answer, Message("editor.no_attempt_used")))
        _limit_use(team, size, now)
        cautions = accidents.cautions(team, author, now)
        if agreed is not None and cautions.keys() - agreed:
            raise Refusal(409, Message.joined(*cautions.values(), Message("editor.not_submitted")))
        attempt = Attempt.objects.create(
            served=team.served,
            author=author,
            number=len(team.attempts) + 1,
            received_at=now,
            size_bytes=size,
            files_digest=files_digest,
            result=JudgedAttempt(time=now),
        )
        Upload.objects.bulk_create(
            Upload(attempt=attempt, name=name, content=content) for name, content in files.items()
        )
        tasks = queue.priorities(team.assignment.visible.tests) or {"": queue.Priority.CHECK}
        queue.add(attempt, tasks.items(), team.key)
        marks = Mark.objects.filter(pk__in=[mark.pk for mark in team.marks])
        marks.update(attempts=attempt.number, last_at=now, is_final=False)
    return attempt, True


@transaction.atomic
def cancel(newest: Attempt, keeps_newest: bool, staff: Person) -> int:
    """Take a team's waiting attempts out of the queue, up to this one. Give their number.

    They are kept, use up no attempt, and can be judged again. No attempt that counts is touched.
    """
    team = team_of(lock(newest.served_id), newest.author)
    last = newest.pk - keeps_newest
    chosen = [each for each in team.attempts if not each.is_done and each.pk <= last]
    Task.objects.filter(attempt__in=chosen).delete()
    rows = Attempt.objects.filter(pk__in=[each.pk for each in chosen])
    outcomes = {test.name: NOT_RUN for test in team.assignment.tests}
    result = JudgedAttempt(outcomes=outcomes, problem=Message("queue.cancelled"))
    rows.update(state=Attempt.State.DONE, is_cancelled=True, is_refunded=True, result=result)
    if chosen:
        what = Message(
            "changes.cancelled", count=len(chosen), name=name_and_id(newest.author.student)
        )
        about = {"served": team.served, "person": newest.author}
        HistoryEntry.objects.create(author=staff.name, what=what, **about)
    refresh(team.served, [team.key])
    return len(chosen)


def why_closed(team: Team, person: Person, now: datetime | None = None) -> Message | None:
    """Why this person cannot submit, if they cannot. Staff can always try the assignment."""
    if person.is_staff:
        # A new assistant may still be in a group, whose attempts theirs would join.
        return Message("changes.staff_in_group") if len(team.marks) > 1 else None
    if team.served.is_closed:
        return Message("site.closed_by_teacher")
    if team.closes_at and not team.is_open(now):
        return Message("site.closed", time=team.assignment.deadline.show(team.closes_at))
    if team.attempts_left == 0:
        return Message("site.no_attempts_left", count=team.assignment.attempts)
    return None


def _limit_use(team: Team, size: int, now: datetime) -> None:
    recent = [each for each in team.attempts if now - each.received_at < timedelta(minutes=1)]
    if len(recent) >= MOST_PER_MINUTE:
        message = Message("site.too_often", most=MOST_PER_MINUTE)
        raise Refusal(429, message, 61 - max(0, int((now - recent[0].received_at).total_seconds())))
    if len(team.attempts) >= MOST_ATTEMPTS:
        raise Refusal(403, Message("site.too_many_attempts", most=MOST_ATTEMPTS))
    stored = sum(each.size_bytes + each.derived_bytes for each in team.attempts)
    if size + stored > MOST_STORED_BYTES:
        raise Refusal(413, Message("site.quota", mib=MOST_STORED_BYTES >> 20))
