"""What holds for every request: a content security policy, and clear refusals."""

import logging
from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone

from judge.messages import Message
from judge.support.errors import InputError
from judge.web.models import Mark
from judge.web.refusals import Refusal
from judge.web.settings import DATA_UPLOAD_MAX_NUMBER_FILES
from judge.web.site.gateway import ArrivedRequest

log = logging.getLogger(__name__)

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


class Guard:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.get_host()  # Raises for a name that is not ours.
        refusal = _refusal_unread(request)
        response = refuse(request, refusal) if refusal else self._respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        if not response.streaming:
            response.headers["Content-Length"] = len(response.content)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            error = Refusal(400, error.message)
        elif isinstance(error, Mark.DoesNotExist):  # Its person was deleted during this request.
            error = Refusal(404, Message("site.not_found"))
        elif isinstance(error, OperationalError | InterfaceError):
            log.error("The database did not answer: %s", str(error).partition("\n")[0])
            error = Refusal(503, Message("site.no_database"), 5)
        return refuse(request, error) if isinstance(error, Refusal) else None


def _refusal_unread(request: HttpRequest) -> Refusal | None:
    if "\0" in request.path:
        return Refusal(404, Message("site.not_found"))
    return request.refusal if isinstance(request, ArrivedRequest) else None


def arrival_time(request: HttpRequest) -> datetime:
    """Of its last byte. This is the time that counts."""
    return request.received_at if isinstance(request, ArrivedRequest) else timezone.now()


def wants_json(request: HttpRequest) -> bool:
    """The site's own script asks for that."""
    return request.headers.get("Accept") == "application/json"


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/") or wants_json(request):
        response = JsonResponse({"error": str(refusal)}, status=refusal.status)
    else:
        response = render(request, "refusal.html", {"refusal": refusal}, status=refusal.status)
    if refusal.retry_seconds:
        response["Retry-After"] = refusal.retry_seconds
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response


def client_address(request: HttpRequest) -> str:
    """A proxy appends the address that it saw. Whatever comes before that, the client wrote."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META["REMOTE_ADDR"])


def forged(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, Refusal(403, Message("site.old_form")))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = Message("site.malformed", most=DATA_UPLOAD_MAX_NUMBER_FILES)
    return refuse(request, Refusal(400, message))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Refusal(404, Message("site.not_found")))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, Refusal(500, Message("site.failed")))
