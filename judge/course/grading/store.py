"""What `judge grade` remembers in its output folder.

SQLite makes each write whole whenever the judge is killed, and its lock, which the system frees
when a process ends, keeps a second grader out.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from judge.support.errors import InputError

FILE_NAME = ".progress-1.sqlite"
"""The number is the format's. Nothing is lost with the file but the time that the runs took."""

_SET_UP = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, json TEXT NOT NULL);
    COMMIT;
"""


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, key: str) -> Any:
        row = self._connection.execute("SELECT json FROM records WHERE key = ?", [key]).fetchone()
        return row and json.loads(row[0])

    def put(self, records: Mapping[str, Any]) -> None:
        rows = [(key, json.dumps(record)) for key, record in records.items()]
        with self._connection:
            self._connection.executemany("REPLACE INTO records VALUES (?, ?)", rows)

    def clear(self) -> None:
        with self._connection:
            self._connection.execute("DELETE FROM records")


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    path = folder / FILE_NAME
    try:
        with closing(sqlite3.connect(path, timeout=1)) as connection:
            connection.executescript(_SET_UP)
            yield Store(connection)
    except sqlite3.OperationalError as error:
        if "locked" in str(error):
            raise InputError(f"another judge grade is at work in {folder}; wait for it") from None
        raise InputError(f"cannot use {path}: {error}") from None
    except sqlite3.DatabaseError:
        raise InputError(f"{path} is damaged; delete it, and everyone is graded afresh") from None
