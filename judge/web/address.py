"""Where the site listens. Options that would send links unencrypted are refused."""

import socket
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from judge.messages import Message
from judge.support.errors import InputError
from judge.support.machine import is_loopback
from judge.support.spelling import option


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    url: str | None
    """What people type, if it is not the host and port."""
    behind_proxy: bool
    cert: Path | None
    key: Path | None
    self_signed: bool

    def listen(self) -> tuple[socket.socket, str]:
        """Give the socket, and the site's address. Raises InputError unless that is safe."""
        self._require_privacy()
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family, backlog=2048)
        except OSError as error:
            place = {"host": self.host, "port": self.port}
            message = Message("server.cannot_listen", reason=error.strerror, **place)
            raise InputError(message) from None
        host = f"[{self.host}]" if ":" in self.host else self.host
        own = f"{'https' if self.cert or self.self_signed else 'http'}://{host}:{listener.getsockname()[1]}"
        return listener, self.url.rstrip("/").lower() if self.url else own

    def _require_privacy(self) -> None:
        url, example = urlsplit(self.url or ""), option("url", "https://judge.example.edu")
        is_plain = url.hostname and url.hostname.isascii() and not url.path.strip("/")
        if self.url and (url.scheme != "https" or not is_plain):
            raise InputError(Message("server.url_form", example=example))
        if self.key and not self.cert:
            raise InputError(Message("server.key_alone", key=option("key"), cert=option("cert")))
        has_https = self.cert or self.behind_proxy
        if self.self_signed and has_https:
            given = option("self_signed"), option("cert" if self.cert else "behind_proxy")
            raise InputError(Message("certificate.one_source", options=given))
        if not (has_https or self.self_signed) and (self.url or not is_loopback(self.host)):
            options = {n: option(n) for n in ("cert", "key", "behind_proxy", "self_signed")}
            raise InputError(Message("server.unencrypted", **options))
        if not self.url and (self.behind_proxy or self.host in ("", "0.0.0.0", "::")):
            raise InputError(Message("server.url_needed", example=example))
        if self.cert:
            try:
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.cert, self.key, "")
            except OSError as error:
                message = Message("server.bad_certificate", path=self.cert, reason=error)
                raise InputError(message) from None
