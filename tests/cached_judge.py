"""The `judge` command, sharing two results with the other servers of one run of the tests.

Migrating an empty SQLite database and compiling the templates are half of a server's start. The
first process does each for real. This is a script, whose first argument is the cache's folder.
"""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from django.db.migrations.executor import MigrationExecutor
from jinja2 import Environment, FileSystemBytecodeCache

from judge.cli import main

CACHE = Path(sys.argv.pop(1))
MIGRATED = CACHE / "migrated.sqlite3"
make_environment, migrate = Environment.__init__, MigrationExecutor.migrate


def make_caching_environment(environment, **options):
    # Two environments may compile one file, each by its own options.
    cache = FileSystemBytecodeCache(CACHE, "-".join([*options, "%s"]))
    make_environment(environment, bytecode_cache=cache, **options)


def migrate_or_copy(executor, targets):
    database = executor.connection
    if database.vendor != "sqlite" or database.introspection.table_names():
        migrate(executor, targets)
    elif MIGRATED.exists():
        with closing(sqlite3.connect(MIGRATED)) as migrated:
            migrated.backup(database.connection)
    else:
        migrate(executor, targets)
        unfinished = CACHE / str(os.getpid())
        database.connection.execute("VACUUM INTO ?", [str(unfinished)])
        unfinished.replace(MIGRATED)


Environment.__init__, MigrationExecutor.migrate = make_caching_environment, migrate_or_copy
main()
