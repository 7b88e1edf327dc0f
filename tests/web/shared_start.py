"""Work that all the sites of one run of the tests share. As a script, it is the `judge` command.

Migrating an empty SQLite database and compiling the templates are half of a server's start, and
most of a backup. The first process does each for real.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from django.db.migrations.executor import MigrationExecutor
from jinja2 import Environment, FileSystemBytecodeCache

from judge.cli import main

_make_environment, _migrate = Environment.__init__, MigrationExecutor.migrate


def share_templates(cache):
    def make_environment(environment, **options):
        # Two environments may compile one file, each by its own options.
        compiled = FileSystemBytecodeCache(cache, "-".join([*options, "%s"]))
        _make_environment(environment, bytecode_cache=compiled, **options)

    Environment.__init__ = make_environment


def share_database(cache):
    migrated = Path(cache, "migrated.sqlite3")

    def migrate(executor, targets):
        database = executor.connection
        is_new = database.vendor == "sqlite" and not database.introspection.table_names()
        if not (is_new and targets == executor.loader.graph.leaf_nodes()):
            _migrate(executor, targets)
        elif migrated.exists():
            with closing(sqlite3.connect(migrated)) as source:
                source.backup(database.connection)
        else:
            _migrate(executor, targets)
            unfinished = migrated.with_name(str(os.getpid()))
            database.connection.execute("VACUUM INTO ?", [str(unfinished)])
            unfinished.replace(migrated)

    MigrationExecutor.migrate = migrate


if __name__ == "__main__":
    share_templates(os.environ["JUDGE_TEST_CACHE"])
    share_database(os.environ["JUDGE_TEST_CACHE"])
    main()
