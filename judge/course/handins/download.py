"""A class's hand-ins, from a folder or zip, with the roster and the gradebook if there are any."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from judge.course.assignment import Deadline
from judge.course.gradebook.fill import Gradebook
from judge.course.handins.file_names import DEFAULT_GROUP_ID
from judge.course.handins.lateness import with_statuses
from judge.course.handins.layout import Layout
from judge.course.handins.owners import Owner, Owners, Sent
from judge.course.handins.sent_attempts import Handin, attempts_of, sending_order, without_repeats
from judge.course.handins.server_export import Export, is_export, read_export
from judge.course.student_lookup import Directory
from judge.course.students import (
    MAX_STUDENTS,
    Student,
    listed_names,
    name_order,
    with_digest,
    with_distinct_keys,
)
from judge.messages import Message
from judge.submission.archive import FileOrFolder, on_disk, unzip
from judge.support.errors import InputError
from judge.support.terminal import printable


@dataclass(frozen=True)
class Download:
    handins: list[Handin]
    """In the order of their names."""
    absent: list[Student]
    """The students on the roster who handed in nothing."""
    remarks: list[Message]
    """For the teacher."""
    overrides: bytes | None = None
    """The `overrides.csv` in a server's export."""
    others: Sequence[Student] = ()
    """Those whom only the gradebook lists, and who handed in nothing."""

    @cached_property
    def directory(self) -> Directory:
        members = [member for handin in self.handins for member in handin.members]
        return Directory([*members, *self.absent, *self.others])


def open_download(
    path: str | os.PathLike[str],
    roster: Sequence[Student] = (),
    gradebook: Gradebook | None = None,
    handed_out: Collection[bytes] = (),
    ignore: Collection[Path] = (),
    title: str = "",
    deadline: Deadline | None = None,
) -> Download:
    """List a class from one file, a folder or a zip, without reading the code. Raises InputError.

    `handed_out` holds the contents of the files that the students were given, such as the starter.
    `ignore` names files and folders that are nobody's, such as the output folder and the roster.
    `title` is the assignment's, after which a download may be named.
    """
    try:
        items = _top_level(Path(path), ignore)
        if is_export(items):
            return _from_export(read_export(items, handed_out), roster, gradebook)
        roster, others = gradebook.joined(roster) if gradebook else (roster, [])
        everyone = [*roster, *others]
        layout = Layout(everyone, title, handed_out)
        labels = layout.labels(items)
    except OSError as error:
        file, why = error.filename or path, error.strerror
        raise InputError(Message("download.unreadable", file=file, why=why)) from None
    if not labels:
        raise InputError(Message("download.empty", file=path))
    if len({label.sender for label in labels}) > MAX_STUDENTS:
        raise InputError(Message("download.too_many", file=path, most=MAX_STUDENTS))

    owners = Owners(everyone)
    sent = owners.sort_out(labels)
    present = {member for owner in sent for member in owner}
    remarks = layout.remarks + owners.remarks
    if roster:
        only_there = Message("download.only_in_gradebook")
        unsure = owners.doubts | {each: only_there for each in others if each in present}
        remarks += [Message("download.stranger", name=s.name, why=why) for s, why in unsure.items()]

    absent, others = _absent(roster, present), _absent(others, present)
    final = _with_final_keys(sent, set(roster), [*absent, *others])
    handins = [
        _handin(tuple(final[member] for member in owner), files, handed_out)
        for owner, files in sent.items()
    ]
    deadline = deadline or Deadline()
    if statuses := gradebook.statuses(everyone) if gradebook else {}:
        by_member = {final[each]: status for each, status in statuses.items() if each in final}
        handins, doubts = with_statuses(handins, by_member, deadline)
        remarks += doubts
    elif deadline.days is not None and all(each.sender.platform != "canvas" for each in labels):
        remarks.append(Message("grading.no_lateness_known"))
    return Download(_by_name(handins), absent, remarks, others=others)


def _top_level(path: Path, ignore: Collection[Path]) -> list[FileOrFolder]:
    item = on_disk(path, ignore)
    if item.children:
        return item.children()
    if item.suffix in {".7z", ".gz", ".rar", ".tar", ".tgz"}:
        raise InputError(Message("download.not_a_zip", file=path))
    return unzip(path.resolve(), str(path)) if item.suffix == ".zip" else [item]


def _from_export(export: Export, roster: Sequence[Student], book: Gradebook | None) -> Download:
    """A roster adds students and extensions. Who handed in together is the server's to say."""
    students = {student.key: student for student in export.students}
    for row, match in zip(roster, Directory(export.students).pair(roster), strict=True):
        if isinstance(match, Student):
            students[match.key] = replace(
                match, due=row.due or match.due, cells=row.cells or match.cells
            )
        else:
            students.setdefault(row.key, row)
    everyone = list(students.values())
    everyone, others = book.joined(everyone) if book else (everyone, [])
    students = {student.key: student for student in everyone}
    handins = [
        replace(handin, members=tuple(students[member.key] for member in handin.members))
        for handin in export.handins
    ]
    present = {member for handin in handins for member in handin.members}
    absent = _absent(everyone, present)
    return Download(_by_name(handins), absent, [], export.overrides, others)


def _handin(members: Owner, sent: Sent, handed_out: Collection[bytes]) -> Handin:
    attempts = [each for labels in sent.values() for each in attempts_of(labels, handed_out)]
    labels = [label for each in sent.values() for label in each]
    if len(sent) > 1:
        attempts.sort(key=sending_order)
    if any(label.sender.platform == "moodle" for label in labels):
        attempts = without_repeats(attempts)

    flags = []
    if len(sent) > 1 and len(attempts) > 1:
        senders = listed_names([each[0].sender.name for each in sent.values()])
        flags.append(Message("download.several_senders", names=senders))
        if not all(label.upload for label in labels):
            flags.append(Message("download.order_by_file_times"))
    if any(label.sender.platform_id == DEFAULT_GROUP_ID for label in labels):
        flags.append(Message("download.default_group"))
    extra = [printable(label.item.name) for label in labels if not label.sender.platform]
    if 0 < len(extra) < len(labels):
        flags.append(Message("download.added_files", files=extra))
    return Handin(members, tuple(attempts), tuple(flags))


def _with_final_keys(
    sent: Mapping[Owner, Sent], roster: Collection[Student], without_work: Sequence[Student]
) -> dict[Student, Student]:
    """Whoever is on no roster keeps the key that the download gives, with a gradebook or without.

    What the download calls a student finds them too, since overrides may use it.
    """
    final = {}
    for owner, files in sent.items():
        for member in owner:
            senders = [label.sender for label in files.get(member, ())]
            keys = sorted((sender.key for sender in senders), key=len)
            aliases = (*member.aliases, member.key, *keys, *(sender.name for sender in senders))
            key = keys[0] if keys and member not in roster else member.key
            final[member] = replace(member, key=key, aliases=aliases)
    taken = {student.key.casefold() for student in without_work}
    for member, student in zip(list(final), with_distinct_keys(list(final.values())), strict=True):
        if student.key.casefold() in taken:  # A Moodle group's id may be a participant's too.
            student = replace(student, key=with_digest(student.key, student.name))
        taken.add(student.key.casefold())
        final[member] = student
    return final


def _absent(students: Sequence[Student], present: Collection[Student]) -> list[Student]:
    return [each for each in students if each not in present and each.role == "student"]


def _by_name(handins: Iterable[Handin]) -> list[Handin]:
    return sorted(handins, key=lambda handin: name_order(handin.members[0]))
