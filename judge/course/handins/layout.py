"""Finding the level of a folder or zip at which the class is.

Only the names at that level say whose a file is. The teacher or the platform chose those, while
a student chose every name below them. So among other hand-ins, a zip or folder is opened as a
download only if its own name is that of a download, or that of the homework.
"""

import re
from collections.abc import Collection, Sequence

from judge.course.handins.file_names import FileLabel, label_level, may_be_work, plain_label
from judge.course.handins.sent_attempts import split_copy_number
from judge.course.handins.server_export import is_export
from judge.course.students import Student, words
from judge.messages import Message
from judge.submission.archive import FileOrFolder, unzip
from judge.submission.contents import MAX_DEPTH, MAX_UNPACKED_BYTES, SentFile
from judge.submission.work import assemble
from judge.support.errors import InputError
from judge.support.terminal import printable

MAX_INNER_DOWNLOAD_BYTES = 256 << 20
MAX_INNER_DOWNLOAD_ENTRIES = 100_000

_FEW = 10
"""More zips and folders than this are a class, and none is opened on the chance of a download."""
_DOWNLOAD_NAME = re.compile(
    r"(submissions|download|canvas|moodle|class)s?(?![a-z]).*|(early|late|on.?time)[\W\d_]*",
    re.IGNORECASE,
)
_WHICH_COPY = re.compile(r"([ _-]*(\(\d+\)|early|late|on.?time|copy|submissions)){1,3}$", re.I)
_MOODLE_NAME = re.compile(r"[^-]+-.+-(?P<assignment_id>\d{1,7})")
_HOMEWORK_WORDS = "hw homework assignment ps pset problem set lab project exercise week 作业 实验"
_WORD_OR_STUDENT_NUMBER = re.compile(r"[^\W\d]+|\d{5,}")


class Layout:
    def __init__(
        self, students: Sequence[Student], title: str, handed_out: Collection[bytes]
    ) -> None:
        self.remarks: list[Message] = []
        self._handed_out = handed_out
        self._canvas_ids = {each.platform_id or each.id for each in students}
        self._personal_words = _words_in(" ".join(f"{each.name} {each.id}" for each in students))
        self._homework_words = _words_in(f"{_HOMEWORK_WORDS} {title}") - self._personal_words

    def labels(self, items: Sequence[FileOrFolder], depth: int = 0) -> list[FileLabel]:
        labels = label_level(items, self._canvas_ids)
        if _platform_senders(labels):
            return labels
        work = [item for item in items if may_be_work(item)]
        inside = _inside(work[0]) if len(work) == 1 and depth < MAX_DEPTH else []
        if not inside:
            return self._with_downloads_opened(items)
        if is_export(inside):
            raise InputError(Message("download.export_among_others", file=printable(work[0].name)))
        deeper = self.labels(inside, depth + 1)
        if _platform_senders(deeper):
            return deeper + [label for label in labels if label.item is not work[0]]
        is_enclosing = work[0].children and len(items) == 1 and self._is_class(deeper)
        return deeper if is_enclosing else labels

    def _with_downloads_opened(self, items: Sequence[FileOrFolder]) -> list[FileLabel]:
        lookalikes = self._lookalikes(items)
        downloads = [item for item in lookalikes if _DOWNLOAD_NAME.fullmatch(item.stem)]
        downloads = downloads or self._named_after_the_homework(lookalikes)
        downloads.sort(key=lambda item: ("late" in item.stem.lower(), len(item.stem), item.stem))
        others = [item for item in items if item not in downloads]
        if downloads:
            self.remarks.append(Message("download.opened", files=_names(downloads)))
        if closed := [item for item in others if _is_from_several(lookalikes.get(item, []))]:
            self.remarks.append(Message("download.not_opened", files=_names(closed)))
        opened = [label for item in downloads for label in lookalikes[item]]
        return [*opened, *map(plain_label, others)]

    def _lookalikes(self, items: Sequence[FileOrFolder]) -> dict[FileOrFolder, list[FileLabel]]:
        """The zips and folders whose files are named as a platform names them."""
        bundles = [item for item in items if _is_bundle(item)]
        found = {}
        for item in bundles:
            is_likely = _DOWNLOAD_NAME.fullmatch(item.stem) or self._homework_in(item.stem)
            if is_likely or (len(bundles) <= _FEW and item.size_bytes <= MAX_UNPACKED_BYTES):
                inside = label_level(_inside(item), self._canvas_ids)
                if _platform_senders(inside):
                    found[item] = inside
        return found

    def _named_after_the_homework(
        self, lookalikes: dict[FileOrFolder, list[FileLabel]]
    ) -> list[FileOrFolder]:
        """A student may choose such a name too, so they must all be copies of one download."""
        names = {}
        for item, labels in lookalikes.items():
            is_moodle = any(label.sender.platform == "moodle" for label in labels)
            if name := self._homework_in(item.stem, is_moodle):
                names[item] = name
        is_class = any(_is_from_several(lookalikes[item]) for item in names)
        return list(names) if is_class and len(set(names.values())) == 1 else []

    def _homework_in(self, stem: str, may_be_moodle: bool = True) -> str | None:
        """What a name that is nobody's calls the homework: `hw1`, or Moodle's `ML-Trees-4521`."""
        stem = _WHICH_COPY.sub("", stem)
        found = _words_in(stem)
        if may_be_moodle and (moodle := _MOODLE_NAME.fullmatch(stem)):
            return None if found & self._personal_words else moodle["assignment_id"]
        return "".join(words(stem)) if found and found <= self._homework_words else None

    def _is_class(self, labels: Sequence[FileLabel]) -> bool:
        """Tell a folder that encloses a class from the folder of its only student."""
        stems = {label.item.stem for label in labels}
        bundles = answers = 0
        for item in (label.item for label in labels):
            original, number = split_copy_number(item.stem)
            if _is_bundle(item):
                bundles += 1
            elif not (number and original in stems):
                answers += assemble([SentFile(item)], self._handed_out).has_answer()
            if answers > 1:
                return True
        return bundles > 1 + answers


def _words_in(text: str) -> set[str]:
    return set(_WORD_OR_STUDENT_NUMBER.findall(" ".join(words(text))))


def _names(items: Sequence[FileOrFolder]) -> list[str]:
    return [printable(item.name) for item in items]


def _platform_senders(labels: Sequence[FileLabel]) -> set[str]:
    return {label.sender.key for label in labels if label.sender.platform}


def _is_from_several(labels: Sequence[FileLabel]) -> bool:
    return len(_platform_senders(labels)) > 1


def _is_bundle(item: FileOrFolder) -> bool:
    return bool(item.children) or item.suffix == ".zip"


def _inside(item: FileOrFolder) -> list[FileOrFolder]:
    try:
        if item.read and item.suffix == ".zip" and item.size_bytes <= MAX_INNER_DOWNLOAD_BYTES:
            return unzip(item.read(), item.name, MAX_INNER_DOWNLOAD_ENTRIES)
        return item.children() if item.children else []
    except (InputError, OSError):
        return []  # It is taken for a student's, who is given the reason.
