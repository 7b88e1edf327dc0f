"""Waking the judge hosts at once. They also look every second, so a lost ring costs only that."""

import os
from contextlib import suppress

from django.db import connection, transaction

_CHANNEL = "judge_tasks"

# With SQLite, the site is forked from the process of the only host, so they share this pipe.
_HEAR, _RING = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)


def ring() -> None:
    """Heard once the transaction has ended."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"NOTIFY {_CHANNEL}")
    else:
        transaction.on_commit(_ring_pipe)


def _ring_pipe() -> None:
    with suppress(BlockingIOError):
        os.write(_RING, b"!")


class Doorbell:
    """Readable when it has been rung."""

    def __init__(self) -> None:
        self._listener = None
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors:
                self._listener = connection.get_new_connection(connection.get_connection_params())
                self._listener.autocommit = True
                self._listener.execute(f"LISTEN {_CHANNEL}")

    def fileno(self) -> int:
        return self._listener.fileno() if self._listener else _HEAR

    def clear(self) -> None:
        if self._listener:
            with connection.wrap_database_errors:
                list(self._listener.notifies(timeout=0))
        else:
            os.read(_HEAR, 1 << 16)

    def close(self) -> None:
        if self._listener:
            self._listener.close()
