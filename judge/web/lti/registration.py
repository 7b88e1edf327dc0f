"""Dynamic registration, by which a platform's administrator adds the judge."""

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
from judge.web.lti.teacher_changes import require_addresses, save_platform
from judge.web.lti.vocabulary import RESULT_SCOPE, ROSTER_SCOPE, SCORE_SCOPE, Address, Identifier
from judge.web.models import EndedTerm, HistoryEntry, LtiPlatform, Person

INVITATION_DAYS = 14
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
    require_addresses(values)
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
