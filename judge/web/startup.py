"""What `judge serve` does before it serves. No teacher is there to be asked."""

import logging
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core import checks
from django.db.models import QuerySet

from judge.course.assignment import Assignment
from judge.course.enrolment import RosterRow
from judge.messages import Message
from judge.support.errors import InputError, JudgeError
from judge.support.spelling import option
from judge.web import (
    assignments,
    identity,
    marks,
    server_keys,
    snapshots,
    term,
)
from judge.web.access_file import access_path
from judge.web.changes.effect import effect_of
from judge.web.changes.pending import PendingChange
from judge.web.course_folder import assignment_folders
from judge.web.judging.host import this_judge
from judge.web.models import (
    Attempt,
    Course,
    FolderProblem,
    HistoryEntry,
    Leaderboard,
    ServedAssignment,
)
from judge.web.storage import migrate

log = logging.getLogger(__name__)


def prepare(roster: Sequence[RosterRow] | None) -> None:
    """Bring the database up to date with the judge, the assignments and the roster."""
    assignments.require_confining_machine()
    found = checks.run_checks(None, None, True) if settings.SECURE_SSL_REDIRECT else []
    if problems := [each for each in found if not each.is_silenced()]:
        raise JudgeError(Message("server.checks_fail", problems=problems))
    identity.require_own_database()
    migrate()
    SessionStore.clear_expired()
    snapshots.forget_old()
    read = _read_folders()
    course = Course.objects.first() or _new_course(has_roster=roster is not None)
    if course.judge != this_judge():
        Attempt.objects.update(known={})  # Grades stand until the teacher asks for a rejudge.
        Leaderboard.objects.all().delete()
        marks.name_troubles_again()
        Course.objects.update(judge=this_judge())
    identity.adopt_database()
    server_keys.take_up_address()
    for name, snapshot in read.items():
        _serve_unasked(name, snapshot)
    term.scrub()
    term.read_roster(roster)


def _read_folders() -> dict[str, assignments.Snapshot]:
    """An assignment whose folder cannot be served keeps its last good snapshot, with an alert."""
    course: Path = settings.COURSE_FOLDER
    listed = ServedAssignment.objects.filter(is_listed=True).values_list("name", flat=True)
    names = list(assignment_folders(course))
    # An editor may have taken assignment.toml away for a moment, and left its folder.
    names += [n for n in listed if n not in names and ((course / n).is_dir() or n == course.name)]
    read, problems = {}, {}
    for name in names:
        try:
            read[name] = assignments.read_to_serve(name)
        except (InputError, JudgeError) as error:
            problems[name] = error.message
    kept = [name for name in problems if name in listed and assignments.last_served(name)]
    if problems and not (read or kept):
        raise InputError(next(iter(problems.values())))
    _stop_serving(ServedAssignment.objects.filter(is_listed=True).exclude(name__in=[*read, *kept]))
    FolderProblem.objects.all().delete()
    for name, why in problems.items():
        what = "server.last_good_version" if name in kept else "server.not_served"
        _alert(name, Message.joined(Message(what, name=name), why))
    return read


def _stop_serving(gone: QuerySet[ServedAssignment]) -> None:
    """A folder may have been renamed with no thought of its grades."""
    for served in gone.filter(mark__points__isnull=False).distinct():
        what = Message("server.folder_gone", name=served.name)
        HistoryEntry.objects.create(what=what, served=served, needs_attention=True)
    gone.update(is_listed=False)


def _serve_unasked(name: str, new: assignments.Snapshot) -> None:
    """An edit that the site would ask a teacher about waits for one."""
    served = assignments.last_served(name)
    if served and _must_wait(served, new.assignment):
        ServedAssignment.objects.filter(name=name).update(is_listed=True)
        _alert(name, Message("server.change_waits", name=name))
    else:
        marks.serve_anew(name, new)


def _must_wait(served: ServedAssignment, new: Assignment) -> bool:
    """Before any student has submitted, a later opening time harms nobody. Waiting would leak."""
    effect = effect_of(PendingChange(new_versions={served: new}))
    if not served.attempt_set.filter(author__role="student").exists():
        effect.warnings = [each for each in effect.warnings if each.id != "editing.will_hide"]
    return effect.needs_consent


def _alert(name: str, message: Message) -> None:
    FolderProblem.objects.create(name=name, message=message)
    log.error("%s", message)


def _new_course(has_roster: bool) -> Course:
    if (path := access_path()).exists():
        raise InputError(Message("server.served_before", option=option("database"), path=path))
    return Course.objects.create(joining="") if has_roster else Course.objects.create()
