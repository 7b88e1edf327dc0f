"""Every request to a platform: only to its own addresses, and limited in time and size."""

import asyncio
import re
import ssl
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import httpx
import msgspec
from django.conf import settings

from judge import __version__
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.terminal import printable
from judge.web.models import LtiPlatform

T = TypeVar("T")

MOST_SECONDS = 10.0
MOST_BYTES = 8 << 20
_MOST_CHARACTERS_QUOTED = 200
_LOOPBACK = ("localhost", "127.0.0.1")

_Connections = tuple[asyncio.AbstractEventLoop, httpx.AsyncClient]
_connections: ContextVar[_Connections | None] = ContextVar("connections", default=None)


class PlatformError(InputError):
    """The platform could not be reached, or its answer cannot be used."""


class StatusError(PlatformError):
    """The platform's answer has a status other than success."""

    def __init__(self, answer: "PlatformAnswer") -> None:
        super().__init__(answer.complaint)
        self.answer = answer


@dataclass(frozen=True)
class PlatformAnswer:
    response: httpx.Response
    body: bytes

    @property
    def complaint(self) -> Message:
        text = " ".join(printable(self.body[:2000].decode(errors="replace")).split())
        text = text or printable(self.response.reason_phrase)  # Moodle puts its reason there.
        status = self.response.status_code
        return Message("lti.answered", status=status, text=text[:_MOST_CHARACTERS_QUOTED])

    def read(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (ValueError, RecursionError) as error:
            raise PlatformError(Message("lti.odd_answer", reason=error)) from None


def origin_of(address: str) -> str:
    """Raises InputError unless it is HTTPS. A site on plain HTTP may also try out loopback."""
    try:
        url = httpx.URL(address)
        is_trial = url.host in _LOOPBACK and settings.SITE_URL.startswith("http:")
        has_scheme = url.scheme == "https" or (is_trial and url.scheme == "http")
        has_host = re.fullmatch(rb"[\w.:-]+", url.raw_host) and 0 < (url.port or 1) < 1 << 16
        if has_scheme and has_host and not url.userinfo:
            return f"{url.scheme}://{url.netloc.decode()}"
    except (httpx.InvalidURL, ValueError):
        pass
    raise InputError(Message("lti.bad_address", address=printable(address)[:100]))


def origins_of(platform: LtiPlatform) -> set[str]:
    own = platform.login_url, platform.token_url, platform.keys_url, *platform.addresses.split()
    return set(map(origin_of, own))


def require_among(origins: Collection[str], address: str) -> None:
    if (origin := origin_of(address)) not in origins:
        raise InputError(Message("lti.foreign_address", address=origin))


def ask(origins: Collection[str], method: str, address: str, **parts: Any) -> PlatformAnswer:
    """`parts` are httpx's: `headers`, `data` or `json`. No redirect is followed."""
    require_among(origins, address)
    try:
        with kept_open() as (loop, client):
            # httpx's own limits are for each read, so a trickle of bytes would outlast them.
            exchange = asyncio.wait_for(_exchange(client, method, address, parts), MOST_SECONDS)
            return loop.run_until_complete(exchange)
    except asyncio.TimeoutError:
        raise PlatformError(Message("lti.too_slow", seconds=round(MOST_SECONDS))) from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        reason = printable(str(error) or type(error).__name__)[:_MOST_CHARACTERS_QUOTED]
        message = Message("lti.unreachable", address=origin_of(address), reason=reason)
        raise PlatformError(message) from None


@contextmanager
def kept_open() -> Iterator[_Connections]:
    """The requests inside share their connections, since a TLS handshake outlasts a request."""
    if outer := _connections.get():
        yield outer
        return
    headers = {"Accept-Encoding": "identity", "User-Agent": f"split-judge/{__version__}"}
    client = httpx.AsyncClient(verify=_certificates(), timeout=None, headers=headers)
    with closing(asyncio.new_event_loop()) as loop:
        _connections.set((loop, client))
        try:
            yield loop, client
        finally:
            _connections.set(None)
            loop.run_until_complete(client.aclose())
            loop.run_until_complete(loop.shutdown_asyncgens())


async def _exchange(
    client: httpx.AsyncClient, method: str, address: str, parts: dict[str, Any]
) -> PlatformAnswer:
    async with client.stream(method, address, **parts) as response:
        body = bytearray()
        async for block in response.aiter_raw():
            body += block
            if len(body) > MOST_BYTES:
                raise PlatformError(Message("lti.too_large", mib=MOST_BYTES >> 20))
    answer = PlatformAnswer(response, bytes(body))
    if not response.is_success:
        raise StatusError(answer)
    return answer


@cache
def _certificates() -> ssl.SSLContext:
    """The machine's own, which may include a campus's authority."""
    return ssl.create_default_context()
