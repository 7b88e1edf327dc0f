"""Who may use a view, and which rows they may reach through it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, cast

from django.contrib import messages
from django.db.models import F, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from judge.messages import Message
from judge.support.errors import InputError
from judge.support.terminal import printable
from judge.support.text import suggestion
from judge.web.access_file import hashed
from judge.web.assignments import is_shown_to, served_to
from judge.web.models import Attempt, Person, ServedAssignment
from judge.web.refusals import Refusal, count_use
from judge.web.views.middleware import client_address, wants_json

View = Callable[..., HttpResponseBase]
Audience = Literal["token", "member", "staff", "teacher"]


class Request(HttpRequest):
    person: Person


def allow(audience: Audience, method: str = "GET", back: str = "") -> Callable[[View], View]:
    """`back` names the page that a form's InputError is shown on."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
            person = _token_holder(request) if audience == "token" else signed_in(request)
            if person is None:
                if request.method == "GET" and not wants_json(request):
                    return redirect("welcome")
                raise Refusal(403, Message("site.signed_out"))
            request.person = person
            if not {"staff": person.is_staff, "teacher": person.is_teacher}.get(audience, True):
                raise Refusal(403, Message(f"site.only_for_{audience}"))
            if request.method != method and (request.method, method) != ("HEAD", "GET"):
                raise Refusal(405, Message("site.wrong_method", method=method))
            if request.POST.get("reader", str(person.pk)) != str(person.pk):
                raise Refusal(403, Message("editor.other_account", name=person.name))
            if "name" in arguments and not person.is_staff:  # So that no view can forget it.
                find_served(arguments["name"], person)
            try:
                return view(request, **arguments)
            except InputError as error:
                if not back:
                    raise
                messages.error(request, str(error))
                return redirect(reverse(back, kwargs=arguments))

        # A browser never sends a token unasked, so there is no request to forge.
        return csrf_exempt(guarded) if audience == "token" else guarded

    return decorate


def signed_in(request: HttpRequest) -> Person | None:
    pk, link_hash = request.session.get("person", 0), request.session.get("link")
    return Person.objects.filter(pk=pk, link_hash=link_hash).first() if link_hash else None


def begin_session(request: HttpRequest, person: Person) -> None:
    """It is kept on the server. However it began, it lasts no longer than the person's link."""
    request.session.cycle_key()  # Whoever knew the cookie before gains nothing.
    request.session["person"] = person.pk
    request.session["link"] = person.link_hash
    cast(Request, request).person = person


def _token_holder(request: HttpRequest) -> Person:
    """A right token works even from an address that has guessed too often, which may be shared."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Refusal(401, Message("site.no_token"))
    try:
        return Person.objects.get(token_hash=hashed(token.strip()))
    except Person.DoesNotExist:
        count_use(client_address(request), "link")
        raise Refusal(401, Message("site.unknown_token")) from None


def find_served(name: str, reader: Person | None = None) -> ServedAssignment:
    """To a `reader` who is a student, one that has not opened is as absent as any other."""
    listed = ServedAssignment.objects.filter(is_listed=True)
    served = listed.filter(name=name).first()
    if served and (reader is None or is_shown_to(served, reader)):
        return served
    names = [each.name for each in (served_to(reader) if reader else listed)]
    unknown = Message("site.no_such_assignment", name=name)
    raise Refusal(404, Message.joined(unknown, suggestion(name, names)))


def find_attempt(reader: Person, pk: int) -> Attempt:
    """Somebody else's is as absent as one that does not exist."""
    attempts = Attempt.objects.filter(served__is_listed=True).defer("known")
    if not reader.is_staff:
        own_team = reader.mark_set.filter(served=OuterRef("served")).values("team")
        attempts = attempts.filter(
            author__mark__served=F("served"), author__mark__team=Subquery(own_team)
        )
    attempt = get_object_or_404(attempts.select_related("served", "author"), pk=pk)
    if not is_shown_to(attempt.served, reader):
        raise Http404
    return attempt


def typed(request: HttpRequest, field: str, longest: int = 200) -> str:
    """One line of a form."""
    text = printable(" ".join(request.POST.get(field, "").split()))
    if len(text) > longest:
        raise InputError(Message("site.text_too_long", start=text[:20], most=longest))
    return text
