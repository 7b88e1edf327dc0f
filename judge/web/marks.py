"""Keeping each `Mark` row in step with attempts, the clock and the assignment.

`_record` is the one place where a grade changes.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from judge.course.class_summary import trouble_of
from judge.course.grades import Grade
from judge.course.grading.changes import why_changed
from judge.course.groups import alone, team_key
from judge.messages import Message
from judge.web import new_work, queue
from judge.web.assignments import Snapshot, add_version
from judge.web.bulk import insert_rows, update_rows
from judge.web.models import (
    Alert,
    Attempt,
    Course,
    GradeChange,
    HistoryEntry,
    LtiScore,
    Mark,
    Person,
    ServedAssignment,
    Task,
)
from judge.web.queue import Priority
from judge.web.teams import Team, load_teams

_TEAMS_AT_ONCE = 40
_FOLLOWING = (
    *("stale_at", "grade", "counting_id", "points", "is_final", "verdict", "trouble", "is_late"),
    *("attempts", "last_at", "cause_id", "awaited_id", "grade_before"),
)


def lock(served: int) -> ServedAssignment:
    """Whatever changes an assignment's attempts or marks takes this first, in a transaction."""
    return ServedAssignment.objects.select_for_update(no_key=True).get(pk=served)


def lock_course() -> None:
    """Whatever adds people or assignments, or changes teams, takes this first."""
    Course.objects.select_for_update().only("pk").get()
    list(ServedAssignment.objects.select_for_update(no_key=True).order_by("pk"))


def refresh(served: ServedAssignment, keys: Collection[str]) -> None:
    """Work out these teams' marks again, and queue hidden tests whose time has come."""
    teams = load_teams(served, keys, with_grades=True)
    team_of_attempt = {attempt.pk: team.key for team in teams for attempt in team.attempts}
    waiting = defaultdict(set)
    for task in Task.objects.filter(attempt__in=team_of_attempt).values_list("priority", "attempt"):
        waiting[team_of_attempt[task[1]]].add(task)
    # An attempt's place changes when its author changes teams.
    places = [each for team in teams for each in enumerate(team.attempts, 1)]
    update_rows(Attempt, [({"id": a.pk}, {"number": n}) for n, a in places if a.number != n])
    moves = [move for team in teams for move in _refresh(team, waiting[team.key])]
    GradeChange.objects.bulk_create(moves)
    rows = [mark for team in teams for mark in team.marks]
    update_rows(
        Mark, [({"id": m.pk}, {name: getattr(m, name) for name in _FOLLOWING}) for m in rows]
    )
    sent = LtiScore.objects.filter(member__person__in=[mark.person_id for mark in rows])
    sent.filter(activity__served=served).update(review_at=timezone.now())
    if teams and teams[0].assignment.leaderboard:
        ServedAssignment.objects.filter(pk=served.pk).update(revision=F("revision") + 1)


def follow_changes(served: ServedAssignment, person: int) -> None:
    """Call it before a result is recorded, or a change by staff would be taken for its cause."""
    behind = Mark.objects.filter(served=served, person=person, cause__isnull=False)
    if keys := list(behind.values_list("team", flat=True)):
        refresh(served, keys)


def _refresh(team: Team, waiting: set[tuple[int, int]]) -> Iterator[GradeChange]:
    is_open, counting = team.is_open(), team.counting
    is_busy = any(priority != Priority.HIDDEN for priority, _ in waiting)
    lacks_hidden = counting is not None and any(
        test.hidden and test.name not in counting.result.outcomes for test in team.assignment.tests
    )
    can_start = not (is_open or is_busy or (counting and counting.is_refunded))
    needs_hidden = counting if lacks_hidden and can_start else None
    if needs_hidden is None or (Priority.HIDDEN, needs_hidden.pk) not in waiting:
        if waiting:
            Task.objects.filter(attempt__in=team.attempts, priority=Priority.HIDDEN).delete()
        if needs_hidden:
            queue.add(needs_hidden, [("", Priority.HIDDEN)], team.key)

    for mark in team.marks:
        grade = team.grade(mark)
        points = grade.points if team.has_grade(mark) else None
        yield from _record(mark, grade, points, is_settled=not (is_busy or needs_hidden))
        mark.stale_at = team.closes_at if is_open and lacks_hidden else None
        mark.is_final = not (is_busy or lacks_hidden)
        mark.counting, mark.is_late, mark.trouble = counting, grade.late, trouble_of(grade)
        mark.verdict = grade.leading_verdict.value if team.judged else ""
        mark.attempts = len(team.attempts)
        mark.last_at = team.attempts[-1].received_at if team.attempts else None


def _record(
    mark: Mark, grade: Grade, points: float | None, is_settled: bool
) -> Iterator[GradeChange]:
    """Give the mark this grade. If the points move, yield the row that says why."""
    old, before = mark.grade, mark.points
    has_new_attempt = grade.attempts > (old.attempts if old else 0)
    entry = mark.cause_id or (None if has_new_attempt else mark.awaited_id)
    if points != before:
        owner = {"served_id": mark.served_id, "person_id": mark.person_id}
        last = mark.grade_before and GradeChange.objects.filter(**owner).last()
        if last and last.entry_id == entry:
            old, before = mark.grade_before, last.before
            last.delete()
        if points != before:
            why = why_changed(old, grade)
            yield GradeChange(**owner, entry_id=entry, before=before, after=points, why=why)
        mark.grade_before = old if entry and points != before else None
    mark.grade, mark.points = grade if grade.attempt or grade.override else None, points
    mark.cause_id, mark.awaited_id = None, None if is_settled else mark.awaited_id or mark.cause_id
    if is_settled:
        mark.grade_before = None


def refresh_stale(
    served: ServedAssignment, most: int | None = None, among: Collection[str] | None = None
) -> None:
    """A few teams at a time. Between those the lock is left free for as long as it was held."""
    stale = Mark.objects.filter(served=served, stale_at__lte=timezone.now())
    stale = stale if among is None else stale.filter(team__in=among)
    keys = list(dict.fromkeys(stale.values_list("team", flat=True)[:most]))
    for start in range(0, len(keys), _TEAMS_AT_ONCE):
        with transaction.atomic():
            locked, began = lock(served.pk), time.monotonic()
            refresh(locked, keys[start : start + _TEAMS_AT_ONCE])
        if start + _TEAMS_AT_ONCE < len(keys):
            time.sleep(time.monotonic() - began)


@transaction.atomic
def name_troubles_again() -> None:
    """After an upgrade, so that the Class page lists one mistake under one title."""
    stuck = Mark.objects.filter(trouble__isnull=False).values_list("pk", "grade").iterator()
    update_rows(
        Mark, [({"id": pk}, {"trouble": trouble_of(grade)}) for pk, grade in stuck if grade]
    )


def add_missing_marks(new: ServedAssignment | None = None) -> None:
    """Everybody has a row for every assignment, and is alone in it.

    Only a `new` assignment takes the course's groups here, since it has no work that could move.
    """
    for served in [new] if new else ServedAssignment.objects.all():
        lacking = Person.objects.exclude(mark__served=served)
        if new:
            people = lacking.values_list("pk", "student")
            rows = [
                (pk, team_key(s), s.group if s.group and s.role == "student" else "")
                for pk, s in people
            ]
        else:
            rows = [(pk, alone(key), "") for pk, key in lacking.values_list("pk", "key")]
        insert_rows(
            Mark, ["served", "person", "team", "group"], [(served.pk, *row) for row in rows]
        )


def await_hidden_tests(served: ServedAssignment, entry: HistoryEntry) -> None:
    """For closing and reopening, which start and stop them."""
    graded = served.mark_set.filter(counting__isnull=False)
    graded.filter(awaited=None).update(awaited=entry)
    graded.update(stale_at=timezone.now())


def judge_again(attempts: QuerySet[Attempt], afresh: bool = False) -> None:
    """Unless `afresh`, an outcome that still holds is kept. The caller has the `lock`."""
    attempts = attempts.filter(is_cancelled=False)
    if afresh:
        attempts.update(known={})
    for model in (Task, Alert):
        model.objects.filter(attempt__in=attempts).delete()
    priorities = {Attempt.State.DONE.value: Priority.REJUDGE}  # The others stay urgent.
    rows = attempts.filter(author__mark__served=F("served")).order_by("pk")
    tasks = [
        (pk, team, priorities.get(state, Priority.CHECK))
        for pk, state, team in rows.values_list("pk", "state", "author__mark__team")
    ]
    insert_rows(Task, ["attempt", "team", "priority"], tasks)
    Mark.objects.filter(counting__in=attempts).update(is_final=False)
    new_work.announce()


@transaction.atomic
def serve_anew(
    name: str, new: Snapshot, afresh: bool = False, entry: HistoryEntry | None = None
) -> None:
    """Serve the assignment as it now is. Rejudge if that can move a grade, or staff have asked."""
    lock_course()
    served, has_changed = add_version(name, new)
    add_missing_marks(served)
    if not (has_changed or entry):
        return
    entry = entry or HistoryEntry(what=Message("changes.changed_at_start"))
    entry.served = served
    entry.details = [Message("moves.changed_assignment")] if has_changed else []
    entry.save()
    graded = served.mark_set.filter(grade__isnull=False)
    # If nothing has changed since a rejudge that is still under way, that one is the cause.
    (graded if has_changed else graded.filter(awaited=None)).update(awaited=entry)
    graded.filter(counting=None).update(cause=entry)
    graded.update(stale_at=timezone.now())
    judge_again(served.attempt_set.all(), afresh)
