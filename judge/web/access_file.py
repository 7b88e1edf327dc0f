"""Links and tokens. The database keeps only their hashes, and two CSV files have the secrets."""

import fcntl
import hashlib
import re
import secrets
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

from judge.course.students import Student, with_cells
from judge.sheets.spreadsheet import csv_bytes
from judge.support.encoding import decode
from judge.support.files import write_atomically
from judge.web.models import Person


class Access(NamedTuple):
    token: str
    link_secret: str

    @classmethod
    def new(cls, form_key: str | None = None) -> "Access":
        """A form that is sent again gets the same, so its page can show them again."""
        seed = form_key or secrets.token_hex(20)
        digests = (salted_hmac(use, seed, algorithm="sha256") for use in cls._fields)
        return cls(*(digest.hexdigest()[:40] for digest in digests))

    @property
    def link(self) -> str:
        return f"{settings.SITE_URL}/sign-in/{self.link_secret}"

    @property
    def hashes(self) -> dict[str, str]:
        """As a `Person` has them."""
        return {"token_hash": hashed(self.token), "link_hash": hashed(self.link_secret)}

    def owner(self) -> Person | None:
        return Person.objects.filter(**self.hashes).first()


def hashed(secret: str) -> str:
    """Secrets are 160 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def access_path(staff: bool = False) -> Path:
    """The students' file goes into a mail merge, so no link of the staff is in it."""
    return Path(settings.SERVER_DATA, "staff-access.csv" if staff else "access.csv")


def access_on_file(person: Person) -> Access | None:
    known = secrets_on_file()
    token, link = known.get(person.token_hash), known.get(person.link_hash)
    return Access(token, link) if token and link else None


def secrets_on_file() -> dict[str | None, str]:
    """By their hashes, which says whose each is however a spreadsheet has saved the files."""
    paths = [path for staff in (False, True) for path in (access_path(staff), _next_path(staff))]
    text = " ".join(decode(path.read_bytes()) for path in paths if path.exists())
    return {hashed(secret): secret for secret in re.findall(r"\b[0-9a-f]{40}\b", text)}


def ended_hashes() -> set[str]:
    """Of every link and token that has been ended. They outlive the database, for a restore."""
    return set(_ended_path().read_text().split()) if _ended_path().exists() else set()


def note_as_ended(hashes: set[str]) -> None:
    if hashes:
        write_atomically(_ended_path(), "\n".join(sorted(ended_hashes() | hashes)))


@contextmanager
def locked() -> Iterator[None]:
    """Take it before the transaction that adds people or changes their links."""
    with access_path().with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def rewritten(new: Iterable[str] = (), is_restore: bool = False) -> Iterator[Callable[[], None]]:
    """Put this around a transaction, and call what it yields as the transaction's last step.

    The files are then written before the commit and renamed after it, so all change or none does.
    `new` has the secrets that are not on file yet. A restore can be undone, so it ends no link.
    """
    with locked():
        known = secrets_on_file() | {hashed(secret): secret for secret in new}
        # A link works even where the file that had its secret is lost.
        before = set() if is_restore else _working_hashes().union(filter(None, known))
        prepared = []

        def prepare() -> None:
            note_as_ended(before - _working_hashes())
            for staff in (False, True):
                write_atomically(_next_path(staff), _table(_listed(known, staff)))
                prepared.append(staff)

        yield prepare
        for staff in prepared:
            _next_path(staff).replace(access_path(staff))


def add_newcomer(person: Person, access: Access) -> None:
    """As the last step of a `locked` transaction. If that fails, the file has only a dead link.

    A whole class may join at once, so the row is appended wherever the file's columns fit it.
    """
    path = access_path(person.is_staff)
    header, end, row = _table([(person.student, access)]).partition(b"\r\n")
    old = path.read_bytes() if path.exists() else b""
    if old.startswith((header + end, BOM_UTF8 + header + end)) and old.endswith(end):
        with path.open("ab") as file:
            file.write(row)
    else:
        known = secrets_on_file() | {hashed(secret): secret for secret in access}
        write_atomically(path, _table(_listed(known, person.is_staff)))


def write_access_file() -> None:
    """Keep the rows that still work, under today's names and address."""
    with rewritten() as prepare:
        prepare()


def _working_hashes() -> set[str]:
    rows = Person.objects.values_list("token_hash", "link_hash")
    return {each for row in rows for each in row if each}


def _listed(known: dict[str | None, str], staff: bool) -> list[tuple[Student, Access]]:
    people = Person.objects.exclude if staff else Person.objects.filter
    rows = people(role="student").order_by("pk").values_list("student", "token_hash", "link_hash")
    return [
        (student, Access(known[token], known[link]))
        for student, token, link in rows
        if token in known and link in known
    ]


def _table(listed: list[tuple[Student, Access]]) -> bytes:
    """With the roster's other columns, since a mail merge needs an address."""
    header, rows = with_cells(
        ["id", "name", "token", "link"],
        [([each.id, each.name, access.token, access.link], each.cells) for each, access in listed],
    )
    needs_bom = not str([header, rows]).isascii()  # Excel needs it; scripts trip over it.
    return csv_bytes([header, *rows], bom=needs_bom)


def _next_path(staff: bool) -> Path:
    """If the server was killed just after a commit, only this has the newest secrets."""
    return access_path(staff).with_suffix(".next")


def _ended_path() -> Path:
    return Path(settings.SERVER_DATA, "ended-links")
