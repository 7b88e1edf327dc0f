"""The course's assignments, as they are on disk and as they are served.

What is served changes only when the server starts or the teacher says so. Until then the teacher
can edit the files at leisure, since the site and every judge host read a snapshot.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from judge.course.assignment import Assignment, RunSpec, read_assignment
from judge.course.assignment.model import digest
from judge.course.assignment.worked_examples import examples_of
from judge.course.authoring.student_part import starter_for_site
from judge.course.grading import readiness
from judge.messages import Message
from judge.runner.confinement import FULL, UNPRIVILEGED_USER
from judge.runner.confinement.status import available_confinement
from judge.support.errors import InputError
from judge.web import snapshots
from judge.web.course_folder import folder_of
from judge.web.handout import Handout
from judge.web.models import FolderProblem, Person, ServedAssignment, StoredSnapshot


@dataclass(frozen=True)
class Snapshot:
    assignment: Assignment
    """Its folder is a private copy, with all of `student/`."""
    digest: str
    files: snapshots.Manifest
    stamps: dict[str, int]
    """When each of the teacher's own files was last written."""

    @cached_property
    def handout(self) -> Handout:
        return Handout(self.assignment)

    @cached_property
    def starter(self) -> str:
        return starter_for_site(self.assignment)

    @cached_property
    def first_call(self) -> str:
        """One of the handout's examples, to show what a student can type."""
        return next((e.code for each in examples_of(self.assignment).values() for e in each), "")

    @property
    def is_outdated(self) -> bool:
        return any(_stamp(Path(path)) != stamp for path, stamp in self.stamps.items())


_snapshots: dict[int, tuple[int, Snapshot]] = {}


def snapshot_of(served: ServedAssignment) -> Snapshot:
    version, snapshot = _snapshots.get(served.pk, (None, None))
    if snapshot is None or version != served.version:
        stored = StoredSnapshot.objects.get(served=served, version=served.version)
        assignment = read_assignment(snapshots.unpacked(served.name, stored.files))
        snapshot = Snapshot(assignment, served.digest, stored.files, stored.stamps)
        _snapshots[served.pk] = served.version, snapshot
    return snapshot


def last_served(name: str) -> ServedAssignment | None:
    """None unless it has a snapshot that this release can read."""
    served = ServedAssignment.objects.filter(name=name).first()
    with suppress(InputError):
        if served and snapshots.manifest_of(served) and snapshot_of(served):
            return served
    return None


def is_shown_to(served: ServedAssignment, reader: Person) -> bool:
    return reader.is_staff or snapshot_of(served).assignment.deadline.has_opened(timezone.now())


def served_to(reader: Person) -> list[ServedAssignment]:
    """The assignments that this reader may know of, by name."""
    listed = ServedAssignment.objects.filter(is_listed=True).order_by("name")
    return [served for served in listed if is_shown_to(served, reader)]


def require_confining_machine() -> None:
    if available_confinement() not in (FULL, UNPRIVILEGED_USER):
        raise InputError(Message("server.cannot_confine"))


def require_safe_to_judge(assignment: Assignment) -> None:
    """Raises InputError unless this machine has its packages, and keeps its secrets."""
    require_confining_machine()
    readiness.require_packages(assignment)
    readiness.require_confinement(assignment, [settings.SERVER_DATA])


def read_to_serve(name: str) -> Snapshot:
    """Raises InputError, also if the reference solution does not earn full points."""
    original = read_assignment(folder := folder_of(settings.COURSE_FOLDER, name))
    if original.practice:
        raise InputError(Message("server.students_copy", folder=folder))
    require_safe_to_judge(original)
    snapshot = take_snapshot(name, original)
    readiness.require_full_marks(snapshot.assignment)  # The teacher may still be typing.
    return snapshot


def take_snapshot(name: str, original: Assignment) -> Snapshot:
    # A folder's own stamp moves when a file is added to it.
    stamps = stamps_of([*snapshots.sources_of(original).values(), original.folder / "student"])
    files = snapshots.store(original)
    copy = read_assignment(snapshots.unpacked(name, files))
    snapshot = Snapshot(copy, marking_digest(original), files, stamps)
    _ = snapshot.handout.html(""), snapshot.starter  # If these fail, the teacher hears it now.
    return snapshot


def add_version(name: str, new: Snapshot) -> tuple[ServedAssignment, bool]:
    """Serve this once the transaction ends. Also say whether the change can move a grade."""
    served, is_new = ServedAssignment.objects.get_or_create(name=name)
    has_changed = served.digest != new.digest and not is_new
    if has_changed and last_served(name):  # Another release may have made the stored digest.
        old = snapshot_of(served).assignment
        has_changed = marking_digest(old) != marking_digest(new.assignment)
    served.digest = new.digest
    served.version += 1
    served.revision += 1
    served.is_listed = True
    served.save()
    StoredSnapshot.objects.create(
        served=served, version=served.version, files=new.files, stamps=new.stamps
    )
    FolderProblem.objects.filter(name=name).delete()
    return served, has_changed


def marking_digest(assignment: Assignment) -> str:
    runs = [test.spec.digest for test in assignment.tests if isinstance(test.spec, RunSpec)]
    return digest(assignment.digest, runs, assignment.handed_out, assignment.leaderboard)


def stamps_of(paths: Iterable[Path]) -> dict[str, int]:
    return {str(path): _stamp(path) for path in paths}


def _stamp(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
