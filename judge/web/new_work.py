"""Telling the judge hosts at once that there is work. They also look every second."""

import os
from contextlib import suppress

from django.db import connection, transaction

_CHANNEL = "judge_tasks"

# With SQLite, the site is forked from the process of the only host, so they share this pipe.
_READ_END, _WRITE_END = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)


def announce() -> None:
    """The hosts hear it once the transaction has ended."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"NOTIFY {_CHANNEL}")
    else:
        transaction.on_commit(_write_to_pipe)


def _write_to_pipe() -> None:
    with suppress(BlockingIOError):
        os.write(_WRITE_END, b"!")


class WorkListener:
    """Readable once work has been announced."""

    def __init__(self) -> None:
        self._connection = None
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors:
                settings = connection.get_connection_params()
                self._connection = connection.get_new_connection(settings)
                self._connection.autocommit = True
                self._connection.execute(f"LISTEN {_CHANNEL}")

    def fileno(self) -> int:
        return self._connection.fileno() if self._connection else _READ_END

    def clear(self) -> None:
        if self._connection:
            with connection.wrap_database_errors:
                list(self._connection.notifies(timeout=0))
        else:
            os.read(_READ_END, 1 << 16)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
