"""The end of a term: one archive of everything, and then erasing the students."""

import logging
import secrets
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Count, F, Max
from django.utils.crypto import salted_hmac

from judge.course.assignment.model import digest
from judge.course.enrolment import Register, RosterRow
from judge.course.students import Student, canonical
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import access_file, downloads, marks, models, rosters, snapshots, storage
from judge.web.changes import PendingChange
from judge.web.models import Attempt, Course, EndedTerm, HistoryEntry, Person, ServedAssignment

log = logging.getLogger(__name__)

_TABLES_OF_THE_TERM = (
    *(models.GradeChange, models.Mark, Attempt, models.Leaderboard, models.LimitedUse),
    *(models.AnswerDraft, models.Trial, models.LtiCourse, models.LtiLaunch),
)
"""Other rows go with their person, their attempt or their platform's course."""
_FILES_OF_THE_TERM = ("gradebooks", "before-restore-*.backup", "tmp*", ".*.tmp")
"""The last two are what a killed process may have left of a backup or of `access.csv`."""


def stamp() -> str:
    """An archive holds everything for as long as this stays the same."""
    tables = (HistoryEntry, models.GradeChange, Attempt, Person, models.Task)
    return digest([table._default_manager.aggregate(Max("pk"), Count("pk")) for table in tables])


def write_archive(file: IO[bytes]) -> str:
    """Give its stamp. Anybody can read its grades, and `judge restore` opens all of it."""
    for served in ServedAssignment.objects.filter(is_listed=True):
        marks.refresh_stale(served)
    before = stamp()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
        snapshots.scratch_folder() as scratch,
    ):
        archive.writestr("README.txt", str(Message("term.readme", backup=storage.IN_ARCHIVE)))
        for served in ServedAssignment.objects.order_by("name"):
            if not (manifest := snapshots.manifest_of(served)):
                continue  # Its attempts are in the backup.
            archive.writestr(f"grades/{served.name}.csv", downloads.grades_csv(served))
            with (scratch / "hand-ins").open("w+b") as handins:
                downloads.write_handins(served, handins)
            archive.write(handins.name, f"submissions/{served.name}.zip", zipfile.ZIP_STORED)
            folder = snapshots.unpacked(served.name, manifest)
            for place in manifest:
                archive.write(folder / place, f"assignments/{served.name}/{place}")
        storage.back_up(scratch / storage.IN_ARCHIVE, with_secrets=False)
        archive.write(scratch / storage.IN_ARCHIVE, storage.IN_ARCHIVE)
    return before


def end(pending: PendingChange, archived: str | None) -> Message:
    """`archived` is the stamp of the archive that the teacher has. Call `scrub` afterwards."""

    def write(entry: HistoryEntry) -> None:
        if Attempt.objects.count() != attempts:
            raise InputError(Message("term.archive_first"))
        _erase(entry)

    students, attempts = Person.objects.filter(role="student").count(), Attempt.objects.count()
    if archived != stamp():
        raise InputError(Message("term.archive_first"))
    pending.warnings.append(Message("term.will_erase", students=students, attempts=attempts))
    scores = models.LtiScore.objects.filter(models.TO_STUDENTS)
    if unsent := scores.exclude(state__in=("none", "sent")).count():
        pending.warnings.append(Message("term.unsent", count=unsent))
    pending.writes.append(write)
    return Message("term.ended")


def _erase(entry: HistoryEntry) -> None:
    students, course = Person.objects.filter(role="student"), Course.objects.get()
    staff = Register(Person.objects.exclude(role="student").values_list("student", flat=True))
    rows = course.last_roster or []
    kept = [row for row in rows if staff.holders(row.student.id)]
    erased = [*students.values_list("student", flat=True)]
    erased += [row.student for row in rows if row not in kept]
    has_file = course.last_roster != []  # Otherwise nothing could bring them back.
    ids = sorted({id for student in erased if has_file for id in _hashed_ids(student)})
    EndedTerm.objects.create(erased_ids=ids, key_check=_hashed(""))

    for table in _TABLES_OF_THE_TERM:
        table.objects.all().delete()
    HistoryEntry.objects.exclude(pk=entry.pk).delete()
    HistoryEntry.objects.update(details=[])
    students.delete()
    people = set(Person.objects.values_list("pk", flat=True))
    ended = [s.pk for s in Session.objects.all() if s.get_decoded().get("person") not in people]
    Session.objects.filter(pk__in=ended).delete()
    models.JudgeHost.objects.update(used={})
    models.LtiPlatform.objects.update(problem=None)  # It may quote a student's id.

    Course.objects.update(
        last_roster=kept,
        pseudonym_secret=secrets.token_hex(16),
        joining=course.joining and secrets.token_hex(16),
    )
    # The next class must not find the hidden results released.
    ServedAssignment.objects.update(is_closed=False, is_released=False, revision=F("revision") + 1)
    marks.add_missing_marks()


def scrub() -> bool:
    """Clear what a transaction cannot. False if that must wait for the server's next start."""
    if not EndedTerm.objects.filter(is_scrubbed=False).exists():
        return True
    with access_file.rewritten() as prepare_access_file:
        for pattern in _FILES_OF_THE_TERM:
            for path in Path(settings.SERVER_DATA).glob(pattern):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        prepare_access_file()
    # A deleted row stays in the database's files until they are written again.
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if is_busy:
                return False
        else:
            for table in connection.introspection.django_table_names(only_existing=True):
                if table != models.FilePiece._meta.db_table:
                    cursor.execute(f"VACUUM FULL {connection.ops.quote_name(table)}")
    EndedTerm.objects.update(is_scrubbed=True)
    return True


def read_roster(rows: Sequence[RosterRow] | None) -> None:
    """As the server starts. A file that has changed may mean an erased student to come back."""
    kept = rows and _without_erased(rows)
    if rows and kept is not None and len(kept) < len(rows):
        left_out = Message("term.left_out", count=len(rows) - len(kept))
        log.warning("%s", left_out)
        if kept != Course.objects.get().last_roster:
            what = Message("people.roster_read")
            HistoryEntry.objects.create(what=what, alerts=[left_out], needs_attention=True)
    rosters.read_at_start(kept)


def _without_erased(rows: Sequence[RosterRow]) -> list[RosterRow]:
    """A student whom a teacher has enrolled again follows the file as before."""
    if not (terms := [term for term in EndedTerm.objects.all() if term.erased_ids]):
        return list(rows)
    for term in terms:
        if term.key_check not in ("", _hashed("")):  # So any row may be an erased student's.
            term.erased_ids = [id for row in rows for id in _hashed_ids(row.student)]
    erased = {id for term in terms for id in term.erased_ids}
    known = rosters.known_people()
    kept, still_listed = [], set()
    for row in rows:
        ids = _hashed_ids(row.student) & erased
        if ids and row.student.role == "student" and not known.holders(row.student.id):
            still_listed |= ids
        else:
            kept.append(row)
    for term in terms:  # An id that has left the file is forgotten.
        term.erased_ids = sorted(still_listed.intersection(term.erased_ids))
        term.key_check = _hashed("")
        term.save(update_fields=["erased_ids", "key_check"])
    return kept


def _hashed_ids(student: Student) -> set[str]:
    return {_hashed(canonical(id)) for id in (student.id, *student.aliases)}


def _hashed(id: str) -> str:
    """Without the secret key, it does not tell who was in the class."""
    return salted_hmac("erased", id, algorithm="sha256").hexdigest()[:24]
