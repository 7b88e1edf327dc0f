"""The process that sends the outbox, one request at a time."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, InterfaceError, OperationalError
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from judge.course.grades import number
from judge.messages import Message
from judge.support.errors import InputError
from judge.web.lti import outbox
from judge.web.lti.outgoing import PlatformAnswer, PlatformError, StatusError, kept_open
from judge.web.lti.services import post_score, read_cell
from judge.web.models import TO_STUDENTS, LtiActivity, LtiPlatform, LtiScore

State = LtiScore.State
BETWEEN_SCORES = timedelta(seconds=1)
"""Of one cell. Moodle compares their timestamps in whole seconds."""
_ROUND_SECONDS, _ROWS_IN_A_ROUND = 1, 100
_NEEDED = ("member", "activity__course__platform")
_LONGEST_PAUSE_SECONDS, _LONGEST_ASKED_PAUSE_SECONDS = 60, 3600
_PASSING = (401, 408, 409, 425, 429)
"""Moodle gives 409 for a timestamp, and the next try has a later one."""
_ROUNDING = 0.005
"""A platform may keep only two decimal places of a grade."""
_CANVAS = "https://canvas.instructure.com/lti/submission"


def run() -> None:
    with suppress(OperationalError, InterfaceError):  # The server says so, and starts this again.
        while LtiActivity.objects.exists():
            if not send_round():
                time.sleep(_ROUND_SECONDS)


def send_round() -> bool:
    """Whether anything was tried. A round is short, so that no row is sent long after review."""
    try:
        outbox.review()
    except IntegrityError:  # Somebody has just been deleted.
        return False
    # One that has failed goes last, so it cannot block the others.
    in_order = _ready().order_by(F("tried_at").asc(nulls_first=True), "pk")
    if not (ids := list(in_order.values_list("pk", flat=True)[:_ROWS_IN_A_ROUND])):
        return False
    ends_at = time.monotonic() + _ROUND_SECONDS
    with kept_open():
        for pk in ids:  # Each is read anew, since its grade may have just changed.
            if score := _ready().filter(pk=pk).select_related(*_NEEDED).first():
                _send(score)
            if time.monotonic() > ends_at:
                break
    return True


def _ready() -> QuerySet[LtiScore]:
    now = timezone.now()
    return LtiScore.objects.filter(
        Q(tried_at=None) | Q(tried_at__lte=now - BETWEEN_SCORES),
        Q(review_at=None) | Q(review_at__gt=now),
        TO_STUDENTS,
        state=State.WAITING,
        activity__served__is_listed=True,
        activity__course__is_linked=True,
        activity__course__platform__paused_until__lte=now,
    )


def _send(score: LtiScore) -> None:
    platform, row = score.activity.course.platform, LtiScore.objects.filter(pk=score.pk)
    row.update(tried_at=timezone.now())
    try:
        if typed := _typed_grade(score):
            row.update(state=State.DIFFERS, reason=typed)
        else:
            _write(score)
    except StatusError as error:
        if _will_pass(error.answer):
            _pause(platform, error.message, error.answer.response.headers.get("Retry-After", ""))
            return
        row.update(state=State.REFUSED, reason=error.message)
    except PlatformError as error:
        _pause(platform, error.message)
        return
    except InputError as error:  # Its address is not the platform's.
        row.update(state=State.REFUSED, reason=error.message)
        return
    if platform.failures:
        LtiPlatform.objects.filter(pk=platform.pk).update(failures=0, problem=None)


def _typed_grade(score: LtiScore) -> Message | None:
    """What the cell holds, if that is neither a grade of ours nor the new one.

    Canvas's `prioritize_non_tool_grade` would not do, since it also keeps our own earlier grade.
    """
    activity = score.activity
    if score.own_shares is None or not activity.is_readable:
        return None
    cell = read_cell(activity.course.platform, activity.line_item, score.member.subject)
    if cell is None or cell.points is None:
        return None
    total, ours = cell.total or 1, score.own_shares + _shares_of(score)
    ours += [min(share, 1) for share in ours]  # Moodle keeps no more than the total.
    if any(abs(cell.points - share * total) <= _ROUNDING for share in ours):
        return None
    return Message("lti.differs", points=number(cell.points), total=number(total))


def _write(score: LtiScore) -> None:
    row, now, new = LtiScore.objects.filter(pk=score.pk), timezone.now(), _shares_of(score)
    # First, since the answer may never come.
    possible = None if score.own_shares is None else sorted({*score.own_shares, *new})
    row.update(tried_at=now, own_shares=possible)
    post_score(score.activity.course.platform, score.activity.line_item, _content(score, now))
    submitted_at = score.grade and score.grade.submitted_at
    row.update(state=State.SENT, own_shares=new, known_submission=submitted_at)


def _shares_of(score: LtiScore) -> list[float]:
    return [score.grade.share] if score.grade else []


def _will_pass(answer: PlatformAnswer) -> bool:
    status = answer.response.status_code
    # Canvas throttles with 403, which in Moodle means that the column has gone.
    return status >= 500 or status in _PASSING or (status == 403 and b"Rate Limit" in answer.body)


def _pause(platform: LtiPlatform, problem: Message, retry_after: str = "") -> None:
    seconds = min(2 ** min(platform.failures, 10), _LONGEST_PAUSE_SECONDS)
    with suppress(ValueError):
        seconds = max(seconds, min(int(retry_after), _LONGEST_ASKED_PAUSE_SECONDS))
    until = timezone.now() + timedelta(seconds=seconds)
    row = LtiPlatform.objects.filter(pk=platform.pk)
    row.update(failures=F("failures") + 1, paused_until=until, problem=problem)


def _content(score: LtiScore, now: datetime) -> dict[str, Any]:
    content: dict[str, Any] = {"userId": score.member.subject, "timestamp": _stamp(now)}
    if not (grade := score.grade):
        progress = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
        return content | progress | {_CANVAS: {"new_submission": False}}
    content |= {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
    content |= {"scoreGiven": grade.points, "scoreMaximum": grade.total}
    if grade.submitted_at:
        content["submission"] = {"submittedAt": _stamp(grade.submitted_at)}
    # Otherwise Canvas would take each rejudge for another attempt.
    is_new = grade.submitted_at not in (None, score.known_submission)
    return content | {_CANVAS: {"new_submission": is_new}}


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
