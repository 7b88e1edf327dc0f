"""Signing in by a link, joining by the class code, and one's own link and token."""

import shlex
from typing import cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import rotate_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from judge.course.students import canonical, typed_id
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import people
from judge.web.access_file import Access, hashed
from judge.web.assignments import served_to
from judge.web.models import Course, Person
from judge.web.refusals import Refusal, count_use
from judge.web.views.access import Request, allow, begin_session, signed_in, typed
from judge.web.views.forms import form_key, send_change
from judge.web.views.middleware import client_address


def welcome(request: HttpRequest) -> HttpResponse:
    if person := signed_in(request):
        cast(Request, request).person = person
        return render(request, "signed_in.html")
    return render(
        request, "welcome.html", {"can_join": bool(Course.objects.get().joining), "problem": None}
    )


def sign_in(request: HttpRequest, secret: str) -> HttpResponse:
    person = Person.objects.filter(link_hash=hashed(secret)).first()
    if person is None:
        count_use(client_address(request), "link")
        raise Refusal(404, Message("people.dead_link"))
    # Otherwise a classmate's link, followed unawares, would send one's work to their account.
    if request.method != "POST" and (current := signed_in(request)) and current != person:
        return render(request, "switch.html", {"signed_in": current, "other": person})
    begin_session(request, person)
    return redirect("home")


def join(request: HttpRequest) -> HttpResponse:
    code = people.class_code(Course.objects.get())
    if request.method != "POST" or code is None:
        return welcome(request)
    access = Access.new(form_key(request))
    # The second click of two may come with the session that the first has begun.
    if signed_in(request) not in (None, access.owner()):
        return welcome(request)
    try:
        _require_code(request, code)
        student_id, name = typed_id(typed(request, "id", 60)), typed(request, "name", 100)
        if not (student_id and name):
            raise InputError(Message("people.id_and_name"))
        person = people.join(student_id, name, access)
    except (InputError, Refusal) as error:
        context = {"can_join": True, "problem": error.message}
        return render(request, "welcome.html", context, status=getattr(error, "status", 400))
    return _show_own_access(request, person, access)


def _require_code(request: HttpRequest, code: str) -> None:
    """The right code always works, since a class may share an address. It has 50 random bits."""
    address = client_address(request)
    given = "".join(filter(str.isalnum, canonical(typed(request, "code")))).upper()
    if not constant_time_compare(given, code.replace("-", "")):
        count_use(address, "code")
        raise Refusal(403, Message("people.wrong_code"))
    count_use(address, "join")


@allow("member", "POST")
def sign_out(request: Request) -> HttpResponse:
    request.session.flush()
    rotate_token(request)
    return redirect("welcome")


@allow("member")
def account(request: Request) -> HttpResponse:
    return account_page(request, request.person, None)


def account_page(request: HttpRequest, owner: Person, access: Access | None) -> HttpResponse:
    newest = max(served_to(owner), key=lambda served: served.pk, default=None)
    example = shlex.quote(newest.name if newest else "NAME")
    context = {"owner": owner, "access": access, "assignment_name": example}
    return render(request, "account.html", context)


def replace_own_access(request: HttpRequest) -> HttpResponseBase:
    """The first click of two ends the session that the second comes with. The form is its proof."""
    access = Access.new(form_key(request))
    if request.method == "POST" and (owner := access.owner()):
        return _show_own_access(request, owner, access)
    return _replace_own_access(request)


@allow("member", "POST")
def _replace_own_access(request: Request) -> HttpResponse:
    def show(key: str) -> HttpResponse | None:
        access = Access.new(key)
        owner = access.owner()
        return _show_own_access(request, owner, access) if owner else None

    count_use(request.person.key, "replace")
    return send_change(
        request,
        lambda pending: people.replace_access(pending, request.person),
        reverse("account"),
        show,
    )


def _show_own_access(request: HttpRequest, person: Person, access: Access) -> HttpResponse:
    begin_session(request, person)
    return account_page(request, person, access)
