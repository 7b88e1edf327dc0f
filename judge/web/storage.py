"""Migrating, backing up and restoring the database.

A backup is an SQLite database, whichever kind the server uses, so migrations keep it readable.
One more table in it has the site's keys and the secrets of its links.
"""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from judge.messages import Message
from judge.support.errors import InputError
from judge.web import access_file, identity, models, server_keys, snapshots
from judge.web.bulk import copy_rows
from judge.web.course_folder import assignment_folders
from judge.web.restored_access import AccessToday
from judge.web.settings import sqlite

IN_ARCHIVE = "course.backup"
"""The backup's name in the archive of a term."""
_COPY = "copy"
_SECRETS, _LINKS, _ENDED = "secret_files", "links", "ended links"
Migrations = list[tuple[str, str]]
"""The last one of each app."""


@dataclass(frozen=True)
class Restored:
    attempts: int
    saved: Path | None
    """A backup of what the database held."""
    is_same_site: bool
    """If not, nothing is known here of links that were ended after the backup."""
    alerts: list[Message]
    """Of the people whose link or role is not the backup's, or whose link is in no file."""
    folders: list[Path]
    """Those of assignments, which were missing and have been written."""


def migrate(alias: str = DEFAULT_DB_ALIAS, targets: Migrations | None = None) -> None:
    """To the latest migrations, unless there are `targets`."""
    executor = MigrationExecutor(connections[alias])
    _require_known(executor.loader)
    targets = targets or executor.loader.graph.leaf_nodes()
    if executor.migration_plan(targets):
        executor.migrate(targets)


def _require_known(loader: MigrationLoader) -> None:
    if loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise InputError(Message("server.later_database"))


def has_course() -> bool:
    return identity.has_table(models.Course._meta.db_table) and models.Course.objects.exists()


def require_course() -> None:
    if not has_course():
        raise InputError(Message("server.unused_database", name=identity.database_name()))


def back_up(file: Path, with_secrets: bool = True) -> int:
    """Write the database as it is at one moment, holding nobody up. Give its number of attempts.

    Whoever has the secrets can act as the site, or as anybody in it. No download may have them.
    """
    require_course()
    if not os.access(file.parent, os.W_OK) or file == connection.settings_dict["NAME"]:
        raise InputError(Message("server.cannot_back_up", path=file))
    # The judge may have been upgraded since the server last migrated its database.
    _require_known(loader := MigrationLoader(connection))
    applied = list(dict(sorted(loader.applied_migrations)).items())
    tables = _tables(loader.project_state(applied).apps)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        unfinished = Path(folder, file.name)
        with _opened(unfinished, applied), _at_one_moment(), transaction.atomic(_COPY):
            for table in tables:
                copy_rows(table, DEFAULT_DB_ALIAS, _COPY)
            count = models.Attempt.objects.count()
            if with_secrets:
                _write_secrets()
        unfinished.chmod(0o600)
        unfinished.replace(file)
    return count


def restore(file: Path) -> Restored:
    """Replace everything at once. The course then lives in this database."""
    migrate()
    saved, today = None, AccessToday(has_course())
    with tempfile.TemporaryDirectory(dir=settings.SERVER_DATA) as folder:
        working_file = _working_file(file, Path(folder))
        if has_course():
            name = f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.backup"
            back_up(saved := Path(settings.SERVER_DATA, name))
        try:
            with _opened(working_file):
                if not models.Course.objects.using(_COPY).exists():
                    raise InputError(Message("server.not_a_backup", path=file))
                is_same_site, alerts = _replace_from_copy(today)
        except DatabaseError as error:
            raise InputError(Message("server.not_restored", path=file, reason=error)) from None
    identity.adopt_database()
    attempts = models.Attempt.objects.count()
    return Restored(attempts, saved, is_same_site, alerts, _write_missing_folders())


def _replace_from_copy(today: AccessToday) -> tuple[bool, list[Message]]:
    files = _read_secrets()
    links, ended = (files.get(name, b"").decode().split() for name in (_LINKS, _ENDED))
    is_same_site = today.is_same_site(_COPY)
    new, alerts = today.apply_to(_COPY, ended if files else None) if is_same_site else ([], [])
    secrets = list(chain(links, *new))
    alerts += today.unlisted(_COPY, secrets)
    with access_file.rewritten(secrets, is_restore=True) as prepare_files, transaction.atomic():
        _replace_all()
        what = Message("server.restored")
        models.HistoryEntry.objects.create(what=what, alerts=alerts, needs_attention=bool(alerts))
        prepare_files()
    access_file.note_as_ended(set(ended))
    server_keys.put_back(files, is_same_site)
    return is_same_site, alerts


def _write_secrets() -> None:
    links, ended = access_file.secrets_on_file().values(), access_file.ended_hashes()
    files = {_LINKS: " ".join(links).encode(), _ENDED: " ".join(ended).encode()}
    with connections[_COPY].cursor() as cursor:
        cursor.execute(f"CREATE TABLE {_SECRETS} (name TEXT, content BLOB)")
        rows = [*files.items(), *server_keys.for_backup().items()]
        cursor.executemany(f"INSERT INTO {_SECRETS} VALUES (%s, %s)", rows)


def _read_secrets() -> dict[str, bytes]:
    """An archive has none, and neither has a backup by an earlier release."""
    if _SECRETS not in connections[_COPY].introspection.table_names():
        return {}
    with connections[_COPY].cursor() as cursor:
        return dict(cursor.execute(f"SELECT name, content FROM {_SECRETS}").fetchall())


def _working_file(file: Path, folder: Path) -> Path:
    """A copy of the backup, which migrations may change. `file` may be the archive of a term."""
    with file.open("rb") as opened:
        if opened.read(2) != b"PK":  # A backup may hold zips, so `is_zipfile` cannot tell.
            return Path(shutil.copyfile(file, folder / IN_ARCHIVE))
    try:
        with zipfile.ZipFile(file) as archive:
            return Path(archive.extract(IN_ARCHIVE, folder))
    except (KeyError, zipfile.BadZipFile, zlib.error):
        raise InputError(Message("server.not_a_backup", path=file)) from None


def _write_missing_folders() -> list[Path]:
    course: Path = settings.COURSE_FOLDER
    written: list[Path] = []
    if course in assignment_folders(course).values():  # It is one assignment's own folder.
        return written
    for served in models.ServedAssignment.objects.filter(is_listed=True):
        folder = course / Path(served.name).name
        if not folder.exists() and (manifest := snapshots.manifest_of(served)):
            snapshots.write_out(manifest, folder)
            written.append(folder)
    return written


def _replace_all() -> None:
    names = [table._meta.db_table for table in _tables()]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))
    for table in _tables():
        copy_rows(table, _COPY, DEFAULT_DB_ALIAS)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _tables()):
            cursor.execute(statement)
    models.Task.objects.update(host=None, tries=0)
    models.doubt_sent_grades()
    Session.objects.all().delete()
    models.JudgeHost.objects.all().delete()


def _tables(of: Apps = apps) -> list[type[Model]]:
    """Their order does not matter, since references are checked at the end of a transaction."""
    skipped = {t.__name__ for t in apps.get_models() if not getattr(t, "is_backed_up", True)}
    tables = of.get_app_config("web").get_models(include_auto_created=True)
    return [table for table in tables if table.__name__ not in skipped]


@contextmanager
def _opened(file: Path, targets: Migrations | None = None) -> Iterator[None]:
    """For this thread alone, so the site can make a backup while it serves."""
    options = connections.configure_settings({DEFAULT_DB_ALIAS: sqlite(file)})[DEFAULT_DB_ALIAS]
    connections[_COPY] = DatabaseWrapper(options, _COPY)
    try:
        migrate(_COPY, targets)
        yield
    finally:
        connections[_COPY].close()
        del connections[_COPY]


@contextmanager
def _at_one_moment() -> Iterator[None]:
    """A transaction that only reads, and sees no later write."""
    connection.ensure_connection()
    connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        connection.close()
