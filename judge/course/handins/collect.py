"""A class, or one student, from a path."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from judge.course.handins.layout import as_upload, label_all
from judge.course.handins.students import Student, with_digest
from judge.submission.archive import Node, on_disk, unzip
from judge.submission.contents import Upload
from judge.submission.work import Work, assemble
from judge.support.errors import InputError

MAX_STUDENTS = 100_000


@dataclass(frozen=True, kw_only=True)
class Handin(Student):
    """A student, and the way to what they handed in."""

    _uploads: tuple[Upload, ...] = field(repr=False, compare=False)
    _handed_out: Collection[bytes] = field(repr=False, compare=False)

    def read(self) -> Work:
        """Read the files afresh and keep nothing. Whatever is wrong with them becomes a reason.

        Threads and forked processes may call this. A Work can be pickled; a Handin cannot.
        """
        return assemble(self._uploads, self._handed_out)


def collect(
    path: str | os.PathLike[str],
    *,
    handed_out: Collection[bytes] = (),
    ignore: Collection[Path] = (),
) -> list[Handin]:
    """List a class by name, from one file, a folder or a zip, without reading the sources.

    `handed_out` holds the contents of the files that the students were given, such as the starter,
    so that an untouched copy never counts in place of an answer. `ignore` names files and folders
    that are nobody's, such as the output folder. Raises InputError if `path` cannot be opened or
    is empty.
    """
    path = Path(path)
    try:
        labelled = label_all(_top_level(path, ignore), handed_out)
    except OSError as error:
        raise _unreadable(path, error) from None
    students: dict[str, Student] = {}
    uploads: dict[str, list[Upload]] = {}
    for label, node in labelled:
        students.setdefault(label.student.key, label.student)
        uploads.setdefault(label.student.key, []).append(as_upload(label, node))
    if not students:
        raise InputError(f"{path} holds no submissions")
    if len(students) > MAX_STUDENTS:
        raise InputError(f"{path} holds more than {MAX_STUDENTS:,} students")
    # Keys name files, and some file systems take `Ann` and `ann` for one name.
    spellings = Counter(key.casefold() for key in students)
    handins = [
        Handin(
            key=with_digest(key, key) if spellings[key.casefold()] > 1 else key,
            name=student.name,
            platform=student.platform,
            platform_id=student.platform_id,
            _uploads=tuple(uploads[key]),
            _handed_out=handed_out,
        )
        for key, student in students.items()
    ]
    return sorted(handins, key=lambda handin: (handin.name.casefold(), handin.key))


def read_work(path: str | os.PathLike[str], *, handed_out: Collection[bytes] = ()) -> Work:
    """Read a file, folder or zip that is all one student's. Raises InputError if it is missing."""
    try:
        node = on_disk(Path(path))
    except OSError as error:
        raise _unreadable(Path(path), error) from None
    return assemble(
        [Upload(Node("", children=node.children) if node.children else node)], handed_out
    )


def _top_level(path: Path, ignore: Collection[Path]) -> list[Node]:
    node = on_disk(path, ignore)
    if node.children:
        return node.children()
    if node.suffix in {".7z", ".gz", ".rar", ".tar", ".tgz"}:
        raise InputError(f"{path} is not a zip; unpack it, and give the folder")
    if node.suffix != ".zip":
        return [node]
    try:
        return unzip(path.resolve())
    except InputError as error:
        raise InputError(f"{path} {error}") from None


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot read {error.filename or path}: {error.strerror}")
