"""From the files that one student or group sent to their attempts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import accumulate
from operator import or_

from judge.course.assignment.model import digest
from judge.course.handins.file_names import FileLabel
from judge.course.students import Platform, Student
from judge.messages import Message
from judge.submission.archive import FileOrFolder
from judge.submission.contents import SentFile
from judge.submission.work import COPY_NUMBER, Work, assemble
from judge.support.terminal import printable


@dataclass(frozen=True)
class SentAttempt:
    uploads: tuple[SentFile, ...] = field(repr=False)
    handed_out: Collection[bytes] = field(repr=False)
    time: datetime | None = None
    """Only a server's export has it. Anyone can set a file's own time."""
    late: bool = False
    late_by: timedelta | None = None
    late_name: str = ""
    """What the platform calls it, if it is late or may be, and nobody has said by how much."""
    platform: Platform | None = None
    """Where its newest file came from."""

    def read(self) -> Work:
        """Read the files afresh and keep nothing. Whatever is wrong with them becomes a reason.

        Threads and forked processes may call this. A Work can be pickled; an Attempt cannot.
        """
        return assemble(self.uploads, self.handed_out)


@dataclass(frozen=True)
class Handin:
    members: tuple[Student, ...]
    attempts: tuple[SentAttempt, ...]
    """Oldest first."""
    flags: tuple[Message, ...] = ()
    """For the teacher alone."""
    pseudonym: str = ""
    """Its name in the standings, if a server has given it one."""

    @property
    def lacks_attempts(self) -> bool:
        """Canvas numbers a file that is sent again, and its download has only the last."""
        from_canvas = (each.item for each in self.attempts[-1].uploads if each.number)
        return any(split_copy_number(each.stem)[1] >= len(self.attempts) for each in from_canvas)


def attempts_of(labels: Sequence[FileLabel], handed_out: Collection[bytes]) -> list[SentAttempt]:
    """One student's attempts. Each holds the latest version of every file so far.

    An attempt ends where one of its files is sent again, or where lateness changes.
    """
    stems = defaultdict(set)
    for stem, suffix in map(_name, labels):
        stems[suffix].add(stem)
    sendings: list[dict[tuple[str, str], FileLabel]] = []
    was_late = None
    for label in _in_order(labels):
        stem, suffix = _name(label)
        if label.sender.platform != "moodle":  # It keeps only the latest files, and renames none.
            stem = original_stem(stem, stems[suffix])
        if label.late != was_late or (stem, suffix) in sendings[-1]:
            sendings.append({})
        sendings[-1][stem, suffix], was_late = label, label.late

    attempts = []
    for sending, latest in zip(sendings, accumulate(sendings, or_), strict=True):
        uploads = [
            SentFile(replace(each.item, name=each.file), each.upload) for each in latest.values()
        ]
        late = [each for each in latest.values() if each.late]
        name = printable(max(late, key=lambda each: each.upload).item.name) if late else ""
        platform = [*sending.values()][-1].sender.platform
        attempts.append(
            SentAttempt(
                tuple(uploads), handed_out, late=bool(late), late_name=name, platform=platform
            )
        )
    return attempts


def without_repeats(attempts: Sequence[SentAttempt]) -> list[SentAttempt]:
    """Moodle gives the same work again in a later download, and for each member of a group."""
    if len(attempts) == 1:
        return list(attempts)
    last_places = {}
    for place, attempt in enumerate(attempts):
        code = sorted((file.path, file.data) for file in attempt.read().files)
        last_places[digest(code)] = place
    return [attempts[place] for place in sorted(last_places.values())]


def sending_order(attempt: SentAttempt) -> tuple[bool, int, float]:
    """Sorts the attempts of a group's several members."""
    number = max(upload.number for upload in attempt.uploads)
    return attempt.late, number, max(_modified(upload.item) for upload in attempt.uploads)


def split_copy_number(stem: str) -> tuple[str, int]:
    """Canvas and browsers number a second file of the same name.

    >>> split_copy_number("a-1"), split_copy_number("a (2)"), split_copy_number("a")
    (('a', 1), ('a', 2), ('a', 0))
    """
    found = COPY_NUMBER.fullmatch(stem)
    return (found[1], int(found[2] or found[3])) if found else (stem, 0)


def original_stem(stem: str, stems: Collection[str]) -> str:
    """`part-2` is a copy only beside a `part`, whereas `a (2)` is one in any company."""
    original, number = split_copy_number(stem)
    is_copy = number and (original in stems or not stem[-1].isdigit())
    return original_stem(original, stems) if is_copy else stem


def _name(label: FileLabel) -> tuple[str, str]:
    item = replace(label.item, name=label.file or label.item.name)
    return item.stem, item.suffix


def _in_order(labels: Sequence[FileLabel]) -> list[FileLabel]:
    """An upload that is in two downloads counts once, and as on time if either says so."""
    if len(labels) == 1:
        return list(labels)
    once: dict[object, FileLabel] = {}
    for place, label in enumerate(sorted(labels, key=lambda label: label.late)):
        once.setdefault((label.upload, label.file) if label.upload else place, label)
    return sorted(
        once.values(),
        key=lambda label: (
            label.late,
            label.upload,
            split_copy_number(_name(label)[0])[1],
            _modified(label.item),
        ),
    )


def _modified(item: FileOrFolder) -> float:
    with suppress(OSError):
        if item.children:
            return max((each.modified_seconds for each in item.children()), default=0)
    return item.modified_seconds
