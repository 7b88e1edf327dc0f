"""The zip of all hand-ins that `judge serve` writes, and that `judge grade` reads back."""

import os
import re
import zipfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import IO, Literal

import msgspec

from judge.course.handins.sent_attempts import Handin, SentAttempt
from judge.course.students import Student
from judge.messages import Message
from judge.submission.archive import FileOrFolder
from judge.submission.contents import SentFile
from judge.support.errors import InputError
from judge.support.terminal import printable

_INDEX, _OVERRIDES, _FOLDER = "split-judge-export.json", "overrides.csv", "hand-ins"
_MAX_INDEX_BYTES = 64 << 20
_KEY = re.compile(r"\w[\w .,()@+~-]{0,99}")

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class _Exported:
    members: list[str]
    """Their keys. The first names the folder, which holds one for each attempt, from `1`."""
    times: list[datetime]
    pseudonym: str = ""


@dataclass(frozen=True)
class _Index:
    version: Literal[1]
    students: list[Student]
    handins: list[_Exported]


@dataclass(frozen=True)
class Export:
    students: list[Student]
    handins: list[Handin]
    overrides: bytes


def write_download(
    file: str | os.PathLike[str] | IO[bytes],
    students: Iterable[Student],
    handins: Iterable[tuple[Sequence[Student], Iterable[tuple[datetime, Files]]]],
    overrides_csv: bytes,
    pseudonyms: Mapping[str, str] | None = None,
) -> None:
    """Each hand-in is its members and its attempts, oldest first, which may be generators.

    `pseudonyms` go by the students' keys.
    """
    everyone, entries = {student.key: student for student in students}, []
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for members, attempts in handins:
            everyone |= {member.key: member for member in members if member.key not in everyone}
            keys = [member.key for member in members]
            entry = _Exported(keys, [], (pseudonyms or {}).get(keys[0], ""))
            for time, files in attempts:
                entry.times.append(time)
                folder = f"{_FOLDER}/{members[0].key}/{len(entry.times)}/"
                archive.writestr(folder, b"")
                for name, data in files.items():
                    # With one time for all, the files are in the same order as on the server.
                    member = zipfile.ZipInfo(folder + _safe_path(name))
                    member.external_attr = 0o100644 << 16
                    archive.writestr(member, data, zipfile.ZIP_DEFLATED)
            entries += [entry] if entry.times else []
        index = msgspec.json.encode(_Index(1, list(everyone.values()), entries))
        archive.writestr(_INDEX, msgspec.json.format(index))
        archive.writestr(_OVERRIDES, overrides_csv)


def is_export(items: Sequence[FileOrFolder]) -> bool:
    """Among students' files, one that is named like the index is just another file."""
    return {item.name for item in items} - {_FOLDER} == {_INDEX, _OVERRIDES}


def read_export(items: Sequence[FileOrFolder], handed_out: Collection[bytes]) -> Export:
    top = {item.name: item for item in items}
    try:
        index = msgspec.json.decode(_read(top[_INDEX]), type=_Index)
        students = {each.key: _checked(each) for each in index.students}
        folders = _children(top[_FOLDER]) if index.handins else {}
        handins = []
        for entry in index.handins:
            numbered, attempts = _children(folders[entry.members[0]]), []
            for number, time in enumerate(entry.times, 1):
                upload = SentFile(replace(numbered[str(number)], name=""))
                attempts.append(SentAttempt((upload,), handed_out, time.astimezone(time.tzinfo)))
            members = tuple(students[key] for key in entry.members)
            handins.append(Handin(members, tuple(attempts), pseudonym=printable(entry.pseudonym)))
        return Export(list(students.values()), handins, _read(top[_OVERRIDES]))
    except (msgspec.DecodeError, LookupError, ValueError) as error:
        raise InputError(Message("download.damaged_export", detail=str(error))) from None


def _checked(student: Student) -> Student:
    if not _KEY.fullmatch(student.key):
        raise ValueError(repr(student.key))
    return replace(student, name=printable(student.name))


def _safe_path(name: str) -> str:
    parts = re.split(r"[/\\]", printable(name))
    return "/".join(part[-400:] for part in parts if part not in ("", ".", "..")) or "_"


def _children(folder: FileOrFolder) -> dict[str, FileOrFolder]:
    return {item.name: item for item in folder.children()} if folder.children else {}


def _read(file: FileOrFolder) -> bytes:
    if not file.read or file.size_bytes > _MAX_INDEX_BYTES:
        raise ValueError(file.name)
    return file.read()
