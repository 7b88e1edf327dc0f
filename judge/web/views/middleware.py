"""What holds for every request: a limit of size, a content security policy, and clear refusals."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from judge.support.errors import InputError
from judge.web.refusals import Refusal, sentence
from judge.web.settings import DATA_UPLOAD_MAX_NUMBER_FILES, MAX_REQUEST_BYTES

log = logging.getLogger(__name__)

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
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
            error = Refusal(400, sentence(error))
        elif isinstance(error, OperationalError | InterfaceError):
            log.error("The database did not answer: %s", str(error).partition("\n")[0])
            error = Refusal(503, "The server cannot reach its database. Try again shortly.", 5)
        return refuse(request, error) if isinstance(error, Refusal) else None


def _refusal_unread(request: HttpRequest) -> Refusal | None:
    length = request.META.get("CONTENT_LENGTH") or ""
    if "\0" in request.path:
        return Refusal(404, "There is no such page.")
    if "Transfer-Encoding" in request.headers:
        return Refusal(411, "Send a Content-Length.")
    if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
        # Most clients hear the answer only once they have sent everything.
        for _ in range(8 * MAX_REQUEST_BYTES >> 16):
            request.read(1 << 16)
        return Refusal(
            413,
            f"You can send {MAX_REQUEST_BYTES >> 20} MiB at once. Leave out data files, and clear "
            "a notebook's outputs.",
        )
    return None


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/") or request.headers.get("Accept") == "application/json":
        response = JsonResponse({"error": str(refusal)}, status=refusal.status)
    else:
        context = {"title": HTTPStatus(refusal.status).phrase, "refusal": refusal}
        response = render(request, "refusal.html", context, status=refusal.status)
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
    message = "This form is too old, or came from another site. Reload its page and send it again."
    return refuse(request, Refusal(403, message))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = (
        f"The request is malformed, has more than {DATA_UPLOAD_MAX_NUMBER_FILES} files, or did not "
        "use this site's own address."
    )
    return refuse(request, Refusal(400, message))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Refusal(404, "There is no such page, or it is not yours to see."))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, Refusal(500, "The server failed. Its log says why; tell your teacher."))
