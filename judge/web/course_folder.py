"""The course's folder: its assignments, and `server-data/`. Nothing here needs the database."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import Error as DatabaseError

from judge.course.assignment import FILE_NAME
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.files import write_atomically
from judge.web.settings import DATA_FOLDER, SECRET_KEY_FILE

_BESIDE_A_NEW_COURSE = (".csv", ".xlsx", ".pem", ".crt", ".key", ".log", "nohup.out")
"""A roster, a certificate and the server's own output leave a folder as good as empty."""
_LINGER_SECONDS = 2
"""For which the processes of a server that was just killed may linger."""


def is_one_assignment(course: Path) -> bool:
    return (course / FILE_NAME).exists()


def assignment_folders(course: Path) -> dict[str, Path]:
    """By name. A course is one assignment's folder, or a folder of them."""
    folders = [course] if is_one_assignment(course) else sorted(course.iterdir())
    return {folder.name: folder for folder in folders if (folder / FILE_NAME).is_file()}


def folder_of(course: Path, name: str) -> Path:
    """Raises InputError."""
    if folder := assignment_folders(course).get(name):
        return folder
    raise InputError(Message("server.no_file", name=name, file=FILE_NAME))


def require_course_folder(course: Path) -> None:
    """So that a mistyped command leaves no state in some other folder."""
    names = [path.name.lower() for path in course.iterdir() if not path.name.startswith(".")]
    is_new = all(name.endswith(_BESIDE_A_NEW_COURSE) for name in names)
    if not (is_new or assignment_folders(course) or (course / DATA_FOLDER).exists()):
        raise InputError(Message("server.no_assignment", folder=course, file=FILE_NAME))


@contextmanager
def claimed(course: Path) -> Iterator[str]:
    """Make the folder of state, closed to other users, and keep other servers out of it.

    Yields its secret key.
    """
    data = course / DATA_FOLDER
    try:
        data.mkdir(exist_ok=True)
        data.chmod(0o700)
        lock = (data / "lock").open("w")
    except OSError as error:
        raise InputError(Message("server.cannot_keep", path=data, reason=error.strerror)) from None
    with lock:
        for tries_left in reversed(range(_LINGER_SECONDS * 10)):
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if not tries_left:
                    raise InputError(Message("server.running", folder=course)) from None
                time.sleep(0.1)
        key = data / SECRET_KEY_FILE
        if not (key.exists() and key.read_bytes()):
            write_atomically(data / ".gitignore", "*\n")
            write_atomically(key, secrets.token_urlsafe(48))
        yield key.read_text()


@contextmanager
def running_privately() -> Iterator[None]:
    """New files are for this user alone, and a database that cannot be used is bad input."""
    os.umask(0o077)
    try:
        yield
    except DatabaseError as error:
        first_line = str(error).strip().partition("\n")[0]
        raise InputError(Message("server.database_fails", reason=first_line)) from None
