"""A PostgreSQL of the tests' own, so that they may crash it. It has a Unix socket and no port."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

_numbers = itertools.count()


class PostgreSQL:
    def __init__(self):
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
        if not any(found):
            pytest.skip("PostgreSQL's server is not installed")
        self._programs = Path(next(filter(None, found))).parent
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="postgresql-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--auth=trust", "--username=judge", "--encoding=UTF8", "--no-sync")
        self.start()

    def start(self):
        # Only the process crashes, never the disk.
        options = f"-c fsync=off -c listen_addresses='' -k {self._folder}"
        self._run("pg_ctl", "start", "--wait", "-l", self._folder / "log", "-o", options)

    def crash(self):
        """Without a checkpoint, so that it has to recover."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def remove(self):
        self.crash()
        shutil.rmtree(self._folder)

    def new_database(self):
        name = f"course{next(_numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://judge@/{name}?host={self._folder}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments, "-D", self._folder / "data"]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)
