"""From a draft to the folder and to the students, through the record of changes."""

from dataclasses import dataclass, replace
from pathlib import Path

from judge.course.assignment import FILE_NAME, Assignment, read_assignment
from judge.course.update import Update, update
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import assignments, marks
from judge.web.assignments import Snapshot
from judge.web.changes import PendingChange
from judge.web.editing.working_copy import WorkingCopy, is_generated
from judge.web.models import EditedFile, HistoryEntry, ServedAssignment
from judge.web.refusals import without_folder


@dataclass(frozen=True)
class _Release:
    snapshot: Snapshot
    watched: list[str]
    """The places whose change would outdate the snapshot."""
    files: dict[str, bytes | None]
    """What must be written to the folder, or removed from it."""


def check(copy: WorkingCopy) -> tuple[Assignment, Update]:
    """All that publishing checks, and nothing is kept. Raises InputError."""
    with copy.written_out() as scratch:
        assignment, found = _checked(scratch.root)
    return assignment, found._replace(notes=[without_folder(scratch.root, n) for n in found.notes])


def publish(pending: PendingChange, name: str, seen: str) -> Message:
    """`seen` is the stamp of the draft that the teacher has reviewed."""
    copy = WorkingCopy(name)
    in_folder = _stamps(copy)
    if copy.stamp != seen or copy.conflicts():
        raise InputError(Message("editing.overtaken"))
    release = _prepare(copy)
    served = ServedAssignment.objects.filter(name=name).first()
    if served and served.is_listed:
        marks.refresh_stale(served)  # What is already due must not be blamed on this change.
        pending.new_versions[served] = release.snapshot.assignment
    pending.details += [
        _said(edit) for place, edit in copy.edits.items() if not is_generated(place)
    ]

    def write(entry: HistoryEntry) -> None:
        now = WorkingCopy(name)
        if now.stamp != seen or _stamps(now) != in_folder:
            raise InputError(Message("editing.overtaken"))
        copy.folder.write(release.files)
        stamps = assignments.stamps_of(copy.folder.root / place for place in release.watched)
        details, moves_grades = entry.details, served and served.digest != release.snapshot.digest
        new = replace(release.snapshot, stamps=stamps)
        marks.serve_anew(name, new, entry=entry if moves_grades else None)
        entry.served, entry.details = ServedAssignment.objects.get(name=name), details
        entry.save()
        EditedFile.objects.filter(name=name).delete()

    pending.writes.append(write)
    return Message("editing.published", name=name)


def _checked(folder: Path) -> tuple[Assignment, Update]:
    assignment = read_assignment(folder)
    assignments.require_safe_to_judge(assignment)
    found = update(assignment)
    return read_assignment(folder), found  # With the starter that was just written.


def _prepare(copy: WorkingCopy) -> _Release:
    with copy.written_out() as scratch:
        root = scratch.root
        before = _places_in(root)
        assignment, _ = _checked(root)
        snapshot = assignments.take_snapshot(copy.name, assignment)
        # A folder is an assignment once it has this file, so it is written last.
        places = sorted(before | _places_in(root) | copy.edits.keys(), key=FILE_NAME.__eq__)
        contents = ((place, scratch.read(place)) for place in places)
        files = {place: new for place, new in contents if new != copy.folder.read(place)}
    return _Release(snapshot, [str(Path(p).relative_to(root)) for p in snapshot.stamps], files)


def _places_in(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def _stamps(copy: WorkingCopy) -> dict[str, int]:
    return assignments.stamps_of(copy.folder.root / p for p in {*copy.places(), *copy.edits})


def _said(edit: EditedFile) -> Message:
    if not edit.version:
        return Message("editing.file_removed", path=edit.place)
    if not edit.base:
        return Message("editing.file_added", path=edit.place)
    return Message("editing.file_changed", path=edit.place)
