"""The keys in `server-data/`, on their way into a backup and out of it."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from django.conf import settings

from judge.support.files import write_atomically
from judge.web.access_file import hashed
from judge.web.settings import LTI_KEY_FILE, SECRET_KEY_FILE

_ADDRESS_FILE = "address"
_WAITING_LTI_KEY = "lti-key-for-{}.pem"
"""A copy of the course that is served at another address must not write into the real gradebook."""
_PATTERNS = (SECRET_KEY_FILE, "certificates/*.pem", _WAITING_LTI_KEY.format("*"))


def for_backup() -> dict[str, bytes]:
    """By their paths from `server-data/`."""
    data = Path(settings.SERVER_DATA)
    paths = {str(path.relative_to(data)): path for each in _PATTERNS for path in data.glob(each)}
    if (data / LTI_KEY_FILE).exists() and (data / _ADDRESS_FILE).exists():
        address = (data / _ADDRESS_FILE).read_text(encoding="utf-8")
        paths[_WAITING_LTI_KEY.format(hashed(address))] = data / LTI_KEY_FILE
    return {name: path.read_bytes() for name, path in paths.items()}


def put_back(files: Mapping[str, bytes], is_same_site: bool) -> None:
    """The same site keeps the certificates and the LTI key that it has, since they may be newer."""
    data = Path(settings.SERVER_DATA)
    for name, content in files.items():
        if not any(PurePath("/", name).match(f"/{pattern}") for pattern in _PATTERNS):
            continue
        path = data / PurePath("/", name).relative_to("/")
        in_use = data / LTI_KEY_FILE if path.match(_WAITING_LTI_KEY.format("*")) else path
        if name == SECRET_KEY_FILE or not (is_same_site and in_use.exists()):
            write_atomically(path, content)


def take_up_address() -> None:
    """As the server starts. An LTI key that was restored for this address comes into use."""
    data = Path(settings.SERVER_DATA)
    write_atomically(data / _ADDRESS_FILE, settings.SITE_URL)
    if (waiting := data / _WAITING_LTI_KEY.format(hashed(settings.SITE_URL))).exists():
        waiting.replace(data / LTI_KEY_FILE)
