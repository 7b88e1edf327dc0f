"""Finding the level of a folder or zip at which the class is.

Only the names at that level say whose a file is. The teacher or the platform chose those, while
a student chose every name below them.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from judge.course.handins.attempts import split_copy_number
from judge.course.handins.export import is_export
from judge.course.handins.labels import Label, label_level, may_be_work, plain_label
from judge.submission.archive import FileOrFolder, unzip
from judge.submission.contents import MAX_DEPTH, MAX_UNPACKED_BYTES, Upload
from judge.submission.work import assemble
from judge.support.errors import InputError
from judge.support.terminal import printable
from judge.support.text import listed

MAX_INNER_DOWNLOAD_BYTES = 256 << 20
MAX_INNER_DOWNLOAD_ENTRIES = 100_000

_FEW = 10
"""More zips and folders than this are a class, and none is opened to see if it is a download."""
_DOWNLOAD_NAME = re.compile(
    r"(submissions|download|canvas|moodle|class)s?(?![a-z]).*|(early|late|on.?time)[\W\d_]*",
    re.IGNORECASE,
)


@dataclass
class Layout:
    handed_out: Collection[bytes]
    canvas_ids: Collection[str | None]
    remarks: list[str] = field(default_factory=list)

    def labels(self, items: Sequence[FileOrFolder], depth: int = 0) -> list[Label]:
        labels = label_level(items, self.canvas_ids)
        work = [item for item in items if may_be_work(item)]
        if _platform_senders(labels):
            return labels
        if len(work) == 1 and depth < MAX_DEPTH and (inside := _inside(work[0])):
            if is_export(inside):
                raise InputError(f"{printable(work[0].name)} is a server's export; give it alone")
            deeper = self.labels(inside, depth + 1)
            if _platform_senders(deeper):
                return deeper + [label for label in labels if label.item is not work[0]]
            if work[0].children and len(items) == 1 and self._is_class(deeper):
                return deeper
            return labels
        return self._with_downloads_opened(items)

    def _with_downloads_opened(self, items: Sequence[FileOrFolder]) -> list[Label]:
        """Among other hand-ins, a zip or folder is a download only if its own name says so."""
        labels, opened, closed = [], [], []
        are_few = sum(bool(item.children) or item.suffix == ".zip" for item in items) <= _FEW
        for item in items:
            is_named = _DOWNLOAD_NAME.fullmatch(item.stem)
            may_look = is_named or (are_few and item.size_bytes <= MAX_UNPACKED_BYTES)
            inside = label_level(_inside(item), self.canvas_ids) if may_look else []
            senders = _platform_senders(inside)
            if senders and is_named:
                labels += inside
                opened.append(printable(item.name))
            else:
                labels.append(plain_label(item))
                closed += [printable(item.name)] if len(senders) > 1 else []
        if len(opened) > 1:
            self.remarks.append(f"These downloads were joined: {listed(opened)}.")
        if closed:
            self.remarks.append(
                f"Graded as one student's work, though the files inside are named as in a download:"
                f" {listed(closed)}. If you downloaded it, start its name with 'submissions'."
            )
        return labels

    def _is_class(self, labels: Sequence[Label]) -> bool:
        """Tell a folder that encloses a class from the folder of its only student."""
        stems = {label.item.stem for label in labels}
        bundles = answers = 0
        for item in (label.item for label in labels):
            original, number = split_copy_number(item.stem)
            if item.children or item.suffix == ".zip":
                bundles += 1
            elif not (number and original in stems):
                answers += assemble([Upload(item)], self.handed_out).has_answer()
            if answers > 1:
                return True
        return bundles > 1 + answers


def _platform_senders(labels: Sequence[Label]) -> set[str]:
    return {label.sender.key for label in labels if label.sender.platform}


def _inside(item: FileOrFolder) -> list[FileOrFolder]:
    try:
        if item.read and item.suffix == ".zip" and item.size_bytes <= MAX_INNER_DOWNLOAD_BYTES:
            return unzip(item.read(), MAX_INNER_DOWNLOAD_ENTRIES)
        return item.children() if item.children else []
    except (InputError, OSError):
        return []  # It is taken for a student's, who is given the reason.
