"""The API that `judge submit` uses. docs/server-api.md describes it."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.urls import reverse

from judge.course.grades import Score
from judge.course.report.feedback import explanation, full_text
from judge.course.report.results_json import outcome_messages
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.machine import core_count
from judge.support.terminal import printable
from judge.verdicts import Verdict
from judge.web import attempts, queue
from judge.web.models import Attempt, Person
from judge.web.teams import team_of
from judge.web.views.access import Request, allow, find_attempt, find_served
from judge.web.views.middleware import arrival_time

_CHECK_SECONDS, _RUN_SECONDS = 0.08, 0.3
"""A little less than such tests take, so that a client does not sleep past its verdict."""
_LONGEST_POLL_SECONDS = 20


@allow("token", "POST")
def submit(request: Request, name: str) -> JsonResponse:
    served, files = find_served(name), uploaded_files(request)
    agreed = () if "careful" in request.GET else None
    attempt, is_new = attempts.accept(served, request.person, files, arrival_time(request), agreed)
    record = _progress(attempt) | {"repeated": not is_new}
    if attempt.is_done:  # A client asks no more once it has read that.
        record |= _result(find_attempt(request.person, attempt.pk), request.person)
    location = reverse("api-submission", args=[attempt.pk])
    return JsonResponse(record, status=201, headers={"Location": location})


@allow("token")
def submission(request: Request, pk: int) -> JsonResponse:
    attempt = find_attempt(request.person, pk)
    return JsonResponse(_progress(attempt) | _result(attempt, request.person))


def uploaded_files(request: HttpRequest) -> dict[str, bytes]:
    uploads = request.FILES.getlist("file")
    files = {printable(upload.name or "file"): upload.read() for upload in uploads}
    if not files:
        raise InputError(Message("site.no_file_field"))
    if len(files) < len(uploads):
        raise InputError(Message("site.same_name"))
    return files


def place_in_queue(attempt: Attempt) -> dict[str, Any]:
    """The longer the queue, the less often a client should ask, or asking would slow it."""
    ahead = 0 if attempt.is_done else queue.waiting_before(attempt)
    each = _RUN_SECONDS if attempt.result.outcomes else _CHECK_SECONDS
    seconds = round(min(ahead * each / core_count(), _LONGEST_POLL_SECONDS), 1)
    return {"ahead": ahead, "poll_seconds": seconds}


def _progress(attempt: Attempt) -> dict[str, Any]:
    return {
        "id": attempt.pk,
        "assignment": attempt.served.name,
        "number": attempt.number,
        "received_at": attempt.received_at,
        "url": settings.SITE_URL + reverse("attempt", args=[attempt.pk]),
        "state": attempt.state,
        "cancelled": attempt.is_cancelled,
        **place_in_queue(attempt),
    }


def _result(attempt: Attempt, reader: Person) -> dict[str, Any]:
    team = team_of(attempt.served, attempt.author)
    grade, is_done = team.grade_of(attempt, reader), attempt.is_done
    if attempt.is_cancelled:  # As after the judge's own failure, there are no points.
        nothing: dict[str, Any] = {"verdict": Verdict.IE, "points": None, "tests": []}
        return nothing | {"max_points": grade.max_points, "feedback": str(attempt.result.problem)}
    return {
        "verdict": grade.verdict if is_done else None,
        "points": grade.points if is_done else None,
        "max_points": grade.max_points,
        "tests": [_test(score) for score in grade.scores],
        "feedback": full_text(team.assignment.title, grade) if is_done else None,
    }


def _test(score: Score) -> dict[str, Any]:
    return {
        "name": score.test.name,
        "verdict": score.outcome.verdict,
        "points": score.points,
        "max_points": score.test.max_points,
        "precision": score.outcome.precision,
        "details": explanation(score),
        "messages": outcome_messages(score.outcome),
    }
