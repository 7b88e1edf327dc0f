"""A class's hand-ins, from a folder or zip, with the roster and the gradebook if there are any."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from judge.course.gradebook.fill import Gradebook
from judge.course.gradebook.moodle_status import Status
from judge.course.handins.attempts import Handin, attempts_of, original_stem, sending_order
from judge.course.handins.export import Export, is_export, read_export
from judge.course.handins.labels import Label
from judge.course.handins.layout import Layout
from judge.course.handins.owners import STUDENT_NUMBER, Owner, Owners
from judge.course.handins.roster import with_distinct_keys
from judge.course.students import MAX_STUDENTS, Directory, Student, with_digest
from judge.submission.archive import FileOrFolder, on_disk, unzip
from judge.support.errors import InputError
from judge.support.options import option
from judge.support.terminal import printable
from judge.support.text import listed

_Sent = dict[Student | Owner, list[Label]]
"""The files of each student, and those that bear only the name of a group."""


@dataclass(frozen=True)
class Download:
    handins: list[Handin]
    """In the order of their names."""
    absent: list[Student]
    """The students on the roster who handed in nothing."""
    remarks: list[str]
    """Sentences for the teacher."""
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
) -> Download:
    """List a class from one file, a folder or a zip, without reading the code. Raises InputError.

    `handed_out` holds the contents of the files that the students were given, such as the starter.
    `ignore` names files and folders that are nobody's, such as the output folder and the roster.
    """
    try:
        items = _top_level(Path(path), ignore)
        if is_export(items):
            return _from_export(read_export(items, handed_out), roster, gradebook)
        roster, others = _with_gradebook(roster, gradebook)
        everyone = [*roster, *others]
        layout = Layout(handed_out, {each.platform_id or each.id for each in everyone})
        labels = layout.labels(items)
    except OSError as error:
        raise InputError(f"cannot read {error.filename or path}: {error.strerror}") from None
    if not 0 < len({label.sender for label in labels}) <= MAX_STUDENTS:
        most = f"more than {MAX_STUDENTS:,} students"
        raise InputError(f"{path} holds {most if labels else 'no submissions'}")

    owners, remarks = Owners(everyone), layout.remarks
    sent, doubts = _sort_out(labels, owners, remarks)
    by_owner: dict[Owner, _Sent] = defaultdict(dict)
    for sender, files in sent.items():
        by_owner[owners.of(sender) if isinstance(sender, Student) else sender][sender] = files
    handins = [_handin(owner, files, handed_out) for owner, files in by_owner.items()]
    if gradebook:
        said = {row.student.platform_id: row.status for row in gradebook.rows.values()}
        listed_there = [s for s in everyone if s.platform == gradebook.platform]
        statuses = {s: said[s.platform_id] for s in listed_there if s.platform_id in said}
        handins = _with_statuses(handins, statuses, remarks)

    present = {member for owner in by_owner for member in owner}
    if roster:
        doubts |= {
            each: "only the gradebook has this student" for each in others if each in present
        }
        remarks += [f"Not on the roster: {each.name} ({why})." for each, why in doubts.items()]
    absent = [each for each in roster if each not in present and each.role == "student"]
    others = [each for each in others if each not in present]
    handins = _with_final_keys(handins, sent, set(roster), [*absent, *others])
    return Download(sorted(handins, key=_name_order), absent, remarks, others=others)


def _top_level(path: Path, ignore: Collection[Path]) -> list[FileOrFolder]:
    item = on_disk(path, ignore)
    if item.children:
        return item.children()
    if item.suffix in {".7z", ".gz", ".rar", ".tar", ".tgz"}:
        raise InputError(f"{path} is not a zip; unpack it, and give the folder")
    try:
        return unzip(path.resolve()) if item.suffix == ".zip" else [item]
    except InputError as error:
        raise InputError(f"{path} {error}") from None


def _with_gradebook(
    roster: Sequence[Student], gradebook: Gradebook | None
) -> tuple[list[Student], list[Student]]:
    """Give the roster with the ids that the gradebook adds, and then the gradebook's others."""
    if gradebook is None:
        return list(roster), []
    rows, joined = gradebook.directory.pair(roster), []
    for student, row in zip(roster, rows, strict=True):
        if isinstance(row, Student):
            student = replace(
                student,
                platform=row.platform,
                platform_id=row.platform_id,
                aliases=(*student.aliases, *row.aliases, row.name, row.key),
                group=student.group or row.group,
            )
        joined.append(student)
    paired, keys = set(rows), {student.key for student in roster}
    return joined, [row for row in gradebook.rows if row not in paired and row.key not in keys]


def _from_export(export: Export, roster: Sequence[Student], book: Gradebook | None) -> Download:
    """A roster adds students and extensions. Who handed in together is the server's to say."""
    students = {student.key: student for student in export.students}
    for row, match in zip(roster, Directory(export.students).pair(roster), strict=True):
        if isinstance(match, Student):
            students[match.key] = replace(match, due=row.due or match.due)
        else:
            students.setdefault(row.key, row)
    everyone, others = _with_gradebook(list(students.values()), book)
    students = {student.key: student for student in everyone}
    handins = [
        replace(handin, members=tuple(students[member.key] for member in handin.members))
        for handin in export.handins
    ]
    present = {member for handin in handins for member in handin.members}
    absent = [each for each in everyone if each not in present and each.role == "student"]
    return Download(sorted(handins, key=_name_order), absent, [], export.overrides, others)


def _sort_out(
    labels: Sequence[Label], owners: Owners, remarks: list[str]
) -> tuple[_Sent, dict[Student, str]]:
    """Put each file under its sender. Give also why the strangers among those are on no list."""
    senders: dict[str, Student] = {}
    for label in labels:
        senders.setdefault(label.sender.key, label.sender)
    found = owners.find(list(senders.values()))
    doubts = {sender: why for sender, why in found.items() if isinstance(why, str)}
    originals = _originals([sender for sender in doubts if not sender.platform], remarks)
    sent: _Sent = defaultdict(list)
    for label in labels:
        sender = senders[label.sender.key]
        match = found[sender]
        sent[originals.get(sender, sender) if isinstance(match, str) else match].append(label)
    return sent, {sender: why for sender, why in doubts.items() if sender in sent}


def _originals(senders: Sequence[Student], remarks: list[str]) -> dict[Student, Student]:
    """`2021011007(1)` is that student again, but `answer (1)` may well be somebody else."""
    names, copies = {sender.name for sender in senders}, defaultdict(list)
    for sender in sorted(senders, key=lambda each: (len(each.name), each.name)):
        copies[original_stem(sender.name, names)].append(sender)
    originals: dict[Student, Student] = {}
    for name, same in copies.items():
        if STUDENT_NUMBER.search(name):
            originals |= dict.fromkeys(same, same[0])
        elif len(same) > 1:
            remarks.append(
                f"Graded as different students: {listed([each.name for each in same])}. "
                f"If they are one, list that student in {option('roster')}."
            )
    return originals


def _handin(owner: Owner, sent: _Sent, handed_out: Collection[bytes]) -> Handin:
    attempts = [each for labels in sent.values() for each in attempts_of(labels, handed_out)]
    labels, flags = [label for each in sent.values() for label in each], []
    if len(sent) > 1:
        attempts.sort(key=sending_order)
        senders = listed([each[0].sender.name for each in sent.values()])
        flags.append(f"The group has several hand-ins, which are its attempts: {senders}.")
        if not all(label.upload for label in labels):
            flags.append("Only the files' own times say which came last.")
    extra = [printable(label.item.name) for label in labels if not label.sender.platform]
    if 0 < len(extra) < len(labels):
        flags.append(f"Not from the download, and taken to be on time: {listed(extra)}.")
    return Handin(owner, tuple(attempts), tuple(flags))


def _with_statuses(
    handins: Iterable[Handin], statuses: Mapping[Student, Status], remarks: list[str]
) -> list[Handin]:
    """Moodle says only in its worksheet that work is late or a draft."""
    marked, unclear = [], defaultdict(list)
    for handin in handins:
        said = [statuses[member] for member in handin.members if member in statuses]
        if said and all(status.is_draft for status in said):
            handin = replace(handin, flags=(*handin.flags, "This is a draft, never submitted."))
        if late := next((status for status in said if status.late), None):
            last = replace(handin.attempts[-1], late=True, late_by=late.late_by)
            handin = replace(handin, attempts=(*handin.attempts[:-1], last))
        for words in {status.unclear for status in said} - {""}:
            unclear[words].append(handin.members[0].name)
        marked.append(handin)
    remarks += [
        f"The status {words!r} was not understood, so check whether this work is late or a draft: "
        f"{listed(names)}."
        for words, names in unclear.items()
    ]
    return marked


def _with_final_keys(
    handins: Sequence[Handin],
    sent: Mapping[Student | Owner, Sequence[Label]],
    roster: Collection[Student],
    without_work: Sequence[Student],
) -> list[Handin]:
    """Whoever is on no roster keeps the key that the download gives, with a gradebook or without.

    What the download calls a student finds them too, since overrides may use it.
    """
    members = []
    for member in (member for handin in handins for member in handin.members):
        senders = [label.sender for label in sent.get(member, ())]
        names = {name for sender in senders for name in (sender.key, sender.name)}
        keys = sorted((len(sender.key), sender.key) for sender in senders)
        key = keys[0][1] if keys and member not in roster else member.key
        members.append(replace(member, key=key, aliases=(*member.aliases, member.key, *names)))
    taken = {student.key.casefold() for student in without_work}
    for place, member in enumerate(members := with_distinct_keys(members)):
        if member.key.casefold() in taken:
            members[place] = replace(member, key=with_digest(member.key, member.name))
        taken.add(member.key.casefold())
    final = iter(members)
    return [replace(each, members=tuple(next(final) for _ in each.members)) for each in handins]


def _name_order(handin: Handin) -> tuple[str, str]:
    return handin.members[0].name.casefold(), handin.members[0].key
