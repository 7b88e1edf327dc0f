"""The key with which the judge proves itself to a platform."""

import fcntl
import secrets
import time
from functools import cache
from pathlib import Path
from typing import Any, cast

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.conf import settings
from jwt.algorithms import RSAAlgorithm

from judge.support.files import write_atomically
from judge.web.access_file import hashed
from judge.web.settings import LTI_KEY_FILE

ALGORITHM = "RS256"


def signed(claims: dict[str, Any], seconds: int) -> str:
    now = int(time.time())
    once = {"iat": now, "exp": now + seconds, "jti": secrets.token_hex(16)}
    return jwt.encode(claims | once, _private_key(), ALGORITHM, {"kid": _key_id()})


def public_pem() -> str:
    layout = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    return _private_key().public_key().public_bytes(*layout).decode()


def public_jwk() -> dict[str, Any]:
    key = RSAAlgorithm.to_jwk(_private_key().public_key(), as_dict=True)
    numbers = {name: key[name] for name in ("kty", "n", "e")}
    return numbers | {"kid": _key_id(), "alg": ALGORITHM, "use": "sig"}


def _key_id() -> str:
    return hashed(public_pem())[:16]


def _private_key() -> rsa.RSAPrivateKey:
    path = Path(settings.SERVER_DATA, LTI_KEY_FILE)
    if not path.exists():
        with path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                write_atomically(path, _new_key())
    return _loaded(path.read_bytes())


def _new_key() -> bytes:
    return rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


@cache
def _loaded(pem: bytes) -> rsa.RSAPrivateKey:
    return cast(rsa.RSAPrivateKey, serialization.load_pem_private_key(pem, None))
