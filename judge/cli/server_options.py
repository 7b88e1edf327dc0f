"""What the server's commands have in common."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import click

from judge.messages import Message
from judge.support.errors import InputError

_SERVER_EXTRA = ("cryptography", "django", "nh3", "psycopg", "tomlkit", "uvicorn", "whitenoise")

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

course_argument = click.argument(
    "course", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
)
database_option = click.option(
    "--database",
    envvar="JUDGE_DATABASE",
    metavar="URL",
    help="postgresql://USER:PASSWORD@HOST/NAME, also read from JUDGE_DATABASE.",
)


@contextmanager
def server_command() -> Iterator[None]:
    """Import `judge.web` inside this."""
    if sys.platform != "linux":
        raise InputError(Message("server.needs_linux"))
    if not all(map(find_spec, _SERVER_EXTRA)):
        raise InputError(Message("server.needs_extra"))
    from judge.web.course_folder import running_privately

    with running_privately():
        yield
