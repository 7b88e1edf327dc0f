"""Calling a server's API, with the standard library alone."""

import hashlib
import json
import os
import re
import ssl
from collections.abc import Sequence
from functools import cached_property
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import SplitResult, quote, urlsplit
from urllib.request import HTTPSHandler, OpenerDirector, ProxyHandler, Request, build_opener

from judge.language.translation import language_tag
from judge.messages import Message
from judge.support.errors import InputError, JudgeError
from judge.support.machine import is_loopback

PATIENCE_SECONDS = 60
"""How long a server may stay silent, as it does while it restarts."""


class ApiClient:
    def __init__(self, server: str, token: str, fingerprint: str | None) -> None:
        if not (token.isascii() and token.isalnum()):
            raise InputError(Message("submit.no_token"))
        try:
            address = urlsplit(server if "://" in server else f"https://{server}")
        except ValueError as error:
            raise InputError(Message("submit.not_an_address", url=server, reason=error)) from None
        is_local = address.scheme == "http" and is_loopback(address.hostname or "")
        if address.scheme != "https" and not is_local:
            raise InputError(Message("submit.needs_https", url=server))
        self._address, self._token, self._fingerprint = address, token, fingerprint
        self._origin = f"{address.scheme}://{address.netloc}"

    def call(self, path: str, files: Sequence[Path] = ()) -> dict[str, Any]:
        """POST if there are files, or else GET."""
        request = Request(f"{self._origin}/api/{path}", headers={"Accept-Language": language_tag()})
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        if files:
            boundary = os.urandom(16).hex()
            request.data = _multipart(files, boundary)
            request.add_header("Content-Type", f"multipart/form-data; boundary={boundary}")
        try:
            with self._opener.open(request, timeout=PATIENCE_SECONDS) as response:
                return dict(json.load(response))
        except HTTPError as error:
            is_ours = error.headers.get_content_type() == "application/json"
            reason = json.load(error)["error"] if is_ours else f"{self._origin}: {error}"
            advice = Message("submit.add_yes") if error.code == HTTPStatus.CONFLICT else None
            message = Message.joined(Message.literal(reason), advice)
            raise (InputError if error.code < 500 else JudgeError)(message) from None
        except InputError:
            raise
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", error)
            if isinstance(reason, ssl.SSLCertVerificationError):
                why = {"url": self._origin, "reason": reason.verify_message}
                raise InputError(Message("certificate.untrusted", **why)) from None
            raise JudgeError(Message("submit.no_answer", url=self._origin, reason=reason)) from None

    @cached_property
    def _opener(self) -> OpenerDirector:
        if self._address.scheme == "http":  # A proxy would see the token, and not find the server.
            return build_opener(ProxyHandler({}))
        if not self._fingerprint:
            return build_opener()
        context = _context_trusting(self._fingerprint, self._address)
        return build_opener(ProxyHandler({}), HTTPSHandler(context=context))


def _context_trusting(fingerprint: str, address: SplitResult) -> ssl.SSLContext:
    """It verifies each connection as usual, against that one certificate. Raises OSError too."""
    wanted = re.sub(r"[\s:]", "", fingerprint).lower()
    if not re.fullmatch("[0-9a-f]{64}", wanted):
        raise InputError(Message("certificate.fingerprint_form"))
    # Nothing is sent on this first connection, which only asks for the certificate.
    place = address.hostname or "", address.port or 443
    offered = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(place, timeout=PATIENCE_SECONDS))
    if hashlib.sha256(offered).hexdigest() != wanted:
        raise InputError(Message("certificate.other_fingerprint", server=address.netloc))
    return ssl.create_default_context(cadata=offered)


def _multipart(files: Sequence[Path], boundary: str) -> bytes:
    parts = []
    for path in files:
        name = quote(os.fsencode(path.name))
        header = f"Content-Disposition: form-data; name=\"file\"; filename*=UTF-8''{name}"
        parts += [f"--{boundary}\r\n{header}\r\n\r\n".encode(), path.read_bytes(), b"\r\n"]
    return b"".join([*parts, f"--{boundary}--\r\n".encode()])
