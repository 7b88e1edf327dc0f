"""What the judge asks of a platform: its keys, a token, a roster, a cell, and to take a score."""

import threading
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

import httpx
import jwt
from msgspec import Struct

from judge.messages import Message
from judge.web.lti.outgoing import (
    PlatformAnswer,
    PlatformError,
    StatusError,
    ask,
    kept_open,
    origins_of,
    require_among,
)
from judge.web.lti.signing_key import signed
from judge.web.lti.vocabulary import (
    RESULT_SCOPE,
    ROSTER_SCOPE,
    SCORE_SCOPE,
    Cell,
    Member,
    RosterPage,
)
from judge.web.models import LtiCourse, LtiPlatform
from judge.web.rosters import require_room

SECONDS_BETWEEN_FETCHES = 30
_KEYS_LAST_SECONDS = 3600
_ROSTER_SECONDS = 120
_MOST_PAGES = 500


class _KeySet(Struct):
    keys: list[dict[str, Any]]


@dataclass
class _KnownKeys:
    keys: list[dict[str, Any]] = field(default_factory=list)
    asked_at: float = float("-inf")
    problem: Message | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def named(self, key_id: object) -> dict[str, Any] | None:
        return next((each for each in self.keys if key_id in (None, each.get("kid"))), None)


class _Token(Struct):
    access_token: str
    expires_in: float = 3600
    scope: str | None = None
    """A platform leaves this out only if it gave what was asked for."""


_keys: dict[str, _KnownKeys] = {}
_tokens: dict[tuple[str, str, str], tuple[str, float]] = {}


def public_key(platform: LtiPlatform, key_id: object) -> Any:
    """None if it has no such key. It is asked seldom, since the site's threads wait meanwhile."""
    known = _keys.setdefault(platform.keys_url, _KnownKeys())
    with known.lock:
        wait = _KEYS_LAST_SECONDS if known.named(key_id) else SECONDS_BETWEEN_FETCHES
        if time.monotonic() - known.asked_at >= wait:
            try:
                answer = ask(origins_of(platform), "GET", platform.keys_url)
                known.keys, known.problem = answer.read(_KeySet).keys, None
            except PlatformError as error:
                known.problem = Message.joined(Message("lti.no_keys"), error.message)
            known.asked_at = time.monotonic()
        if key := known.named(key_id):
            try:
                return jwt.algorithms.RSAAlgorithm.from_jwk(key)
            except (ValueError, TypeError) as error:
                raise PlatformError(Message("lti.odd_answer", reason=error)) from None
        if known.problem:
            raise PlatformError(known.problem)
        return None


@kept_open()
def fetch_roster(course: LtiCourse) -> list[Member]:
    """All of it or nothing. Raises InputError."""
    headers = {"Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}
    members: dict[str, Member] = {}
    address, deadline = course.roster_url, time.monotonic() + _ROSTER_SECONDS
    for _ in range(_MOST_PAGES):
        answer = _ask_service(course.platform, ROSTER_SCOPE, "GET", address, headers)
        members |= {each.user_id: each for each in answer.read(RosterPage).members}
        require_room(len(members))
        if not (following := answer.response.links.get("next")):
            return list(members.values())
        address = urljoin(address, following["url"])
        if time.monotonic() > deadline:
            break
    raise PlatformError(Message("lti.endless_roster", pages=_MOST_PAGES, seconds=_ROSTER_SECONDS))


def read_cell(platform: LtiPlatform, line_item: str, subject: str) -> Cell | None:
    address = _below(platform, line_item, "results").copy_add_param("user_id", subject)
    headers = {"Accept": "application/vnd.ims.lis.v2.resultcontainer+json"}
    cells = _ask_service(platform, RESULT_SCOPE, "GET", str(address), headers).read(list[Cell])
    return next((each for each in cells if str(each.user_id) == subject), None)


def post_score(platform: LtiPlatform, line_item: str, score: dict[str, Any]) -> None:
    address = _below(platform, line_item, "scores")
    headers = {"Content-Type": "application/vnd.ims.lis.v1.score+json"}
    _ask_service(platform, SCORE_SCOPE, "POST", str(address), headers, json=score)


def _below(platform: LtiPlatform, line_item: str, name: str) -> httpx.URL:
    require_among(origins_of(platform), line_item)
    path, mark, query = line_item.partition("?")  # Moodle's has a query.
    return httpx.URL(f"{path.rstrip('/')}/{name}{mark}{query}")


def _ask_service(
    platform: LtiPlatform,
    scope: str,
    method: str,
    address: str,
    headers: dict[str, str],
    **parts: Any,
) -> PlatformAnswer:
    key = platform.token_url, platform.client_id, scope
    token, ends_at = _tokens.get(key, ("", float("-inf")))
    if ends_at < time.monotonic():
        token, _ = _tokens[key] = _new_token(platform, scope)
    headers = headers | {"Authorization": f"Bearer {token}"}
    try:
        return ask(origins_of(platform), method, address, headers=headers, **parts)
    except StatusError as error:
        if error.answer.response.status_code == 401:
            _tokens.pop(key, None)
        raise


def _new_token(platform: LtiPlatform, scope: str) -> tuple[str, float]:
    audience: str | list[str] = platform.token_url
    if platform.token_audience:  # Canvas names one, but its source expects the address.
        audience = [platform.token_url, platform.token_audience]
    client = platform.client_id
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": signed({"iss": client, "sub": client, "aud": audience}, 300),
        "scope": scope,
    }
    try:
        token = ask(origins_of(platform), "POST", platform.token_url, data=form).read(_Token)
    except PlatformError as error:
        raise PlatformError(Message.joined(Message("lti.no_token"), error.message)) from None
    if token.scope is not None and scope not in token.scope.split():  # Moodle gives no error.
        raise PlatformError(Message("lti.scope_denied", scope=scope))
    return token.access_token, time.monotonic() + token.expires_in * 0.9
