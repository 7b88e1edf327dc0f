"""Adding a platform, by hand or by dynamic registration, and linking its courses."""

import secrets
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.urls import reverse
from msgspec import Struct, field

from judge.messages import Message
from judge.support.errors import InputError
from judge.web.access_file import hashed
from judge.web.changes import PendingChange, make_unasked
from judge.web.lti.outgoing import ask, origin_of
from judge.web.lti.vocabulary import RESULT_SCOPE, ROSTER_SCOPE, SCORE_SCOPE, Address, Identifier
from judge.web.models import EndedTerm, HistoryEntry, LtiCourse, LtiPlatform, Person

INVITATION_DAYS = 14
_ADDRESSES = ("login_url", "token_url", "keys_url")
TYPED_FIELDS = ("addresses", "issuer", "client_id", *_ADDRESSES)
_SALT = "lti invitation"


class _Configuration(Struct):
    issuer: Identifier
    authorization_endpoint: Address
    token_endpoint: Address
    jwks_uri: Address
    registration_endpoint: Address
    authorization_server: Identifier | None = None
    product: dict[str, Any] = field(
        name="https://purl.imsglobal.org/spec/lti-platform-configuration", default_factory=dict
    )


class _Registered(Struct):
    client_id: Identifier


def own_address(name: str, *arguments: str) -> str:
    return f"{settings.SITE_URL}{reverse(name, args=arguments)}"


def invitation(teacher: Person) -> str:
    """The address for dynamic registration. It carries the teacher's consent to one platform."""
    content = [teacher.pk, _link_stamp(teacher), secrets.token_hex(4)]
    return own_address("lti-register", signing.dumps(content, salt=_SALT))


def _link_stamp(teacher: Person) -> str:
    """The end of a term changes it too, since that erases the record of used invitations."""
    return hashed(f"{teacher.link_hash} {EndedTerm.objects.count()}")[:12]


def inviter(secret: str) -> Person:
    """Raises InputError if it is forged, old or used, or its teacher's link has been replaced."""
    try:
        pk, link, _ = signing.loads(secret, salt=_SALT, max_age=INVITATION_DAYS * 86400)
    except signing.BadSignature:
        pk = link = None
    teacher = Person.objects.filter(pk=pk, role="teacher").first()
    is_used = HistoryEntry.objects.filter(form_key=hashed(secret)).exists()
    if teacher and _link_stamp(teacher) == link and not is_used:
        return teacher
    raise InputError(Message("lti.dead_invitation", days=INVITATION_DAYS))


def register(secret: str, configuration_url: str, token: str) -> None:
    """The administrator's token goes only to the site that it came from."""
    inviter(secret)
    origin = origin_of(configuration_url)
    headers = {"Accept": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    offered = ask([origin], "GET", configuration_url, headers=headers).read(_Configuration)
    values = {
        "addresses": origin,
        "issuer": offered.issuer,
        "login_url": offered.authorization_endpoint,
        "token_url": offered.token_endpoint,
        "keys_url": offered.jwks_uri,
        "token_audience": offered.authorization_server or "",
    }
    _require_addresses(values)
    tool = _tool(is_for_canvas=offered.product.get("product_family_code") == "canvas")
    answer = ask([origin], "POST", offered.registration_endpoint, headers=headers, json=tool)
    values["client_id"] = answer.read(_Registered).client_id

    def change(pending: PendingChange) -> Message:
        pending.author, pending.form_key = inviter(secret), secret
        return save_platform(pending, LtiPlatform(), values)

    make_unasked(change)


def _tool(is_for_canvas: bool) -> dict[str, Any]:
    launch = own_address("lti-launch")
    choosing = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": own_address("lti-choose"),
        "label": "split-judge",
        "placements": ["assignment_selection" if is_for_canvas else "ContentArea"],
    }
    return {
        "application_type": "web",
        "client_name": "split-judge",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": own_address("lti-login"),
        "redirect_uris": [launch, own_address("lti-choose")],
        "jwks_uri": own_address("lti-keys"),
        "scope": f"{SCORE_SCOPE} {RESULT_SCOPE} {ROSTER_SCOPE}",
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(launch).netloc,
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "email"],
            "messages": [choosing],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }


def save_platform(pending: PendingChange, platform: LtiPlatform, values: dict[str, str]) -> Message:
    """A new one, or new settings for one that is known."""
    if not all(values[name] for name in TYPED_FIELDS):
        raise InputError(Message("lti.incomplete"))
    _require_addresses(values)
    others = LtiPlatform.objects.exclude(pk=platform.pk)
    if others.filter(issuer=values["issuer"], client_id=values["client_id"]).exists():
        raise InputError(Message("lti.platform_known"))
    name = values["addresses"].split()[0]
    if platform.pk:
        pending.set(platform, **values)
        return Message("lti.platform_edited", platform=name)
    pending.writes.append(lambda _: LtiPlatform.objects.create(**values))
    return Message("lti.platform_added", platform=name)


def _require_addresses(values: dict[str, str]) -> None:
    for address in (*values["addresses"].split(), *(values[name] for name in _ADDRESSES)):
        origin_of(address)


def remove_platform(pending: PendingChange, platform: LtiPlatform) -> Message:
    pending.warnings += map(_will_unlink, platform.courses.filter(is_linked=True))
    pending.writes.append(lambda _: LtiPlatform.objects.filter(pk=platform.pk).delete())
    return Message("lti.platform_removed", platform=platform.addresses.split()[0])


def link_course(pending: PendingChange, course: LtiCourse) -> Message:
    if not course.is_linked:
        pending.warnings.append(
            Message("lti.will_link", course=course.title, name=course.opened_by)
        )
        pending.set(course, is_linked=True, opened_by="")
    return Message("lti.course_linked", course=course.title)


def unlink_course(pending: PendingChange, course: LtiCourse) -> Message:
    pending.warnings += [_will_unlink(course)] if course.is_linked else []
    pending.writes.append(lambda _: LtiCourse.objects.filter(pk=course.pk).delete())
    return Message("lti.course_unlinked", course=course.title)


def _will_unlink(course: LtiCourse) -> Message:
    return Message("lti.will_unlink", course=course.title)
