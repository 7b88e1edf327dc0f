"""The addresses that a platform sends people to. It may show them in a frame of its own page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.clickjacking import xframe_options_exempt

from judge.messages import Message
from judge.support.errors import InputError
from judge.web import people
from judge.web.assignments import is_shown_to
from judge.web.changes import make_unasked
from judge.web.lti import activities, launches, members, registration
from judge.web.lti.outgoing import origin_of, origins_of, require_among
from judge.web.lti.signing_key import public_jwk
from judge.web.lti.vocabulary import LinkingSettings, short
from judge.web.refusals import Refusal
from judge.web.views.access import begin_session
from judge.web.views.middleware import POLICY

_HINTS = ("login_hint", "lti_message_hint")
_FRAMED = POLICY.replace("frame-ancestors 'none'", "frame-ancestors *")


def _framed(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """These pages never act for whoever is signed in, so a frame around them gains nothing."""

    @xframe_options_exempt
    @wraps(view)
    def framed(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except (InputError, Refusal) as error:
            context, status = {"refusal": error}, getattr(error, "status", 400)
            response = render(request, "lti/refused.html", context, status=status)
        response.headers.setdefault("Content-Security-Policy", _FRAMED)
        # If the platform uses a window, it hears the answer through that window's opener.
        response["Cross-Origin-Opener-Policy"] = "unsafe-none"
        return response

    return framed


def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [public_jwk()]})


@_framed
def register(request: HttpRequest, secret: str) -> HttpResponse:
    """The administrator sees whose course it is first, since a GET must change nothing."""
    teacher, address = registration.inviter(secret), request.GET.get("openid_configuration")
    context = {"teacher": teacher, "platform": address and origin_of(address), "is_done": False}
    if address and request.method == "POST":
        registration.register(secret, address, request.GET.get("registration_token", ""))
        context["is_done"] = True
    return render(request, "lti/register.html", context)


@_framed
def login(request: HttpRequest) -> HttpResponse:
    """A frame may get no cookies, so a launch moves to its own window. Choosing needs none."""
    given = request.POST or request.GET
    platform = launches.find_platform(given.get("iss", ""), given.get("client_id", ""))
    hints = {name: str(given[name]) for name in _HINTS if name in given}
    is_choosing = given.get("target_link_uri", "").startswith(
        registration.own_address("lti-choose")
    )
    has_window = "window" in given or request.headers.get("Sec-Fetch-Dest") == "document"
    if not (has_window or is_choosing):
        query = {"iss": platform.issuer, "client_id": platform.client_id, "window": "1"} | hints
        address = f"{reverse('lti-login')}?{urlencode(query)}"
        return render(request, "lti/open.html", {"address": address})
    address, name, secret = launches.begin(platform, hints)
    response = redirect(address)
    response.set_cookie(
        name,
        secret,
        launches.LOGIN_SECONDS,
        path=reverse("lti-enter"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@_framed
def launch(request: HttpRequest) -> HttpResponse:
    if error := request.POST.get("error"):
        reason = short(request.POST.get("error_description") or error)
        raise Refusal(403, Message("lti.platform_refused", reason=reason))
    if "id_token" not in request.POST:
        raise Refusal(400, Message("lti.no_launch"))
    verified = launches.verify(request.POST.get("state", ""), str(request.POST["id_token"]))
    if verified.claims.linking:
        return _choosing_page(request, verified, verified.claims.linking)
    address = f"{reverse('lti-enter')}?ticket={launches.park(verified)}"
    return HttpResponse(status=303, headers={"Location": address})


def _choosing_page(
    request: HttpRequest, verified: launches.Launch, linking: LinkingSettings
) -> HttpResponse:
    """It stays in the platform's frame, which expects the answer and may get no cookies.

    So any browser that has the platform's token gets it. That is safe while it signs nobody in,
    reads no session, and holds only answers that the token's owner could send to the platform.
    """
    if verified.claims.member.role in (None, "student"):
        raise Refusal(403, Message("site.only_for_staff"))
    back, origins = linking.deep_link_return_url, origins_of(verified.course.platform)
    require_among(origins, back)
    members.person_for(verified.course, verified.claims.member, is_editing=True)
    context = {"choices": activities.choices(verified, linking), "back": back}
    response = render(request, "lti/choose.html", context)
    allowed = f"form-action {' '.join(sorted(origins))}"
    response["Content-Security-Policy"] = _FRAMED.replace("form-action 'self'", allowed)
    return response


@_framed
def enter(request: HttpRequest) -> HttpResponse:
    verified = launches.collect(request.GET.get("ticket", ""), request.COOKIES)
    person = members.person_for(verified.course, verified.claims.member)
    if person.student.typed_own_id:
        make_unasked(lambda pending: people.take_over(pending, person))
        person.refresh_from_db()
        messages.success(request, str(Message("lti.link_ended")))
    served = activities.assignment_of(verified)
    begin_session(request, person)
    response = redirect("home")
    if served and person.is_staff:
        response = redirect("class", served.name)
    elif served and is_shown_to(served, person):
        response = redirect("assignment", served.name)
    elif activities.name_in(verified):
        messages.error(request, str(Message("lti.not_open")))
    response.delete_cookie(launches.cookie_name(verified.claims.nonce), reverse("lti-enter"))
    return response
