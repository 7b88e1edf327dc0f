"""Keeping each row of the outbox at what its student may see.

`marks.refresh` and the clock make a row due for review. So does any change to its assignment, such
as the release.
"""

import time
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from judge.messages import Message
from judge.web import marks
from judge.web.models import (
    LtiActivity,
    LtiScore,
    Mark,
    ServedAssignment,
    ShownGrade,
)
from judge.web.teams import Team, load_teams

State = LtiScore.State
_ROWS_AT_ONCE = 40


def review() -> None:
    """A few rows at a time. Between those the lock is left free for as long as it was held."""
    for activity in LtiActivity.objects.filter(served__is_listed=True).select_related(
        "served", "course"
    ):
        _add_missing_rows(activity)
        if activity.reviewed_for != (state := _state_of(activity.served)):
            with transaction.atomic():
                activity.scores.update(review_at=timezone.now())
                LtiActivity.objects.filter(pk=activity.pk).update(reviewed_for=state)
        due = list(
            activity.scores.filter(review_at__lte=timezone.now()).values_list("pk", flat=True)
        )
        for start in range(0, len(due), _ROWS_AT_ONCE):
            with transaction.atomic():
                served, began = marks.lock(activity.served_id), time.monotonic()
                _review(served, due[start : start + _ROWS_AT_ONCE])
            time.sleep(time.monotonic() - began)


def _state_of(served: ServedAssignment) -> str:
    return f"{served.pk} {served.version} {served.is_closed} {served.is_released}"


def _add_missing_rows(activity: LtiActivity) -> None:
    lacking = activity.course.members.exclude(scores__activity=activity)
    tried_at = timezone.now() if activity.course.is_restored else None
    state = State.WAITING if tried_at else State.NONE
    LtiScore.objects.bulk_create(
        LtiScore(activity=activity, member=each, state=state, tried_at=tried_at) for each in lacking
    )


def _review(served: ServedAssignment, ids: Sequence[int]) -> None:
    scores = list(LtiScore.objects.filter(pk__in=ids).select_related("member"))
    theirs = served.mark_set.filter(person__in=[score.member.person_id for score in scores])
    teams = load_teams(served, set(theirs.values_list("team", flat=True)))
    places = {mark.person_id: (team, mark) for team in teams for mark in team.marks}
    for score in scores:
        team, mark = places[score.member.person_id]
        # In this order, so that a time that passes between the two lines is not missed.
        score.review_at = _sees_more_at(team)
        shown = _shown(team, mark)
        if isinstance(shown, Message):
            score.state, score.reason = State.HELD, shown
        elif shown != score.grade or score.state == State.HELD:
            score.state = State.WAITING if shown or score.tried_at else State.NONE
            score.grade, score.reason = shown, None
        score.save(update_fields=["grade", "state", "reason", "review_at"])


def _sees_more_at(team: Team) -> datetime | None:
    """The clock alone opens an assignment, and ends an extension after the release."""
    if not team.assignment.deadline.has_opened(timezone.now()):
        return team.assignment.deadline.opens
    return team.closes_at if team.is_open() and not team.sees_hidden else None


def _shown(team: Team, mark: Mark) -> ShownGrade | Message | None:
    """None if there is no grade. A message says why the platform's cell must stay as it is."""
    grade, total = team.grade_for_student(mark), team.assignment.max_points
    if not (total and (team.judged or grade.override)):
        return None
    if not team.assignment.deadline.has_opened(timezone.now()):
        return Message("lti.before_opening")
    if grade.points is None:
        return grade.why_no_points
    if team.judged and grade.open_scores and (grade.override is None or grade.override.relative):
        return Message("lti.tests_to_run")
    # Out of the whole total, since a platform would scale 10 of 10 visible points up to 15 of 15.
    return ShownGrade(grade.points, total, team.counting.received_at if team.counting else None)
