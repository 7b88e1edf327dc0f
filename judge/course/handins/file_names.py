"""What the names of the files and folders at the top of a download say.

A platform writes its own part first and the student's file name last, so a name is read from the
left, and nothing in the student's part can change whose it is.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from judge.course.students import Student, named_student, platform_student
from judge.submission.archive import FileOrFolder
from judge.submission.contents import CODE_SUFFIXES

DEFAULT_GROUP_ID = "0"
"""Moodle writes no id for the group of those who have no group."""

_NAME = r"(?P<name>(?:(?!_\d+_).)*?)"
_USER = r"_(?P<late>(?:LATE|late)_)?(?P<id>[1-9]\d*)_"
_UPLOAD = r"(?:(?P<upload>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<file>.+)"
_CANVAS = re.compile(_NAME + _USER + _UPLOAD, re.DOTALL)
_CANVAS_NUMBERED_GROUP = re.compile(
    r"(?P<name>(?P<title>(?:(?!_\d+_).)*)_(?P<number>\d\d?))" + _USER + _UPLOAD, re.DOTALL
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(?P<code>[a-zA-Z0-9]{5}))_" + _UPLOAD, re.DOTALL
)
_MOODLE = re.compile(_NAME + r"(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)
_GROUP_WORD = re.compile(r"team|group|grup|groep|pair|[eé]quip|组")


@dataclass(frozen=True)
class FileLabel:
    """One file or folder, and whom its name gives as its sender."""

    sender: Student
    item: FileOrFolder
    file: str
    """The student's own name for it. A folder has none, and stands for what it holds."""
    upload: int = 0
    """Canvas's attachment id, which grows with time."""
    late: bool = False


def label_level(
    items: Sequence[FileOrFolder], canvas_ids: Collection[str | None]
) -> list[FileLabel]:
    """It is a platform's download only if at least half of the work is named that way."""
    moodle = {item.name: label for item in items if (label := _moodle_label(item))}
    canvas = _canvas_labels([item for item in items if item.name not in moodle], canvas_ids)
    work = sum(item.name in moodle or item.name in canvas or may_be_work(item) for item in items)
    labels: dict[str, FileLabel] = {}
    for platform in (moodle, canvas):
        if 2 * len(platform) >= work:
            labels |= platform
    return [labels.get(item.name) or plain_label(item) for item in items]


def plain_label(item: FileOrFolder) -> FileLabel:
    return FileLabel(named_student(item.stem), item, "" if item.children else item.name)


def may_be_work(item: FileOrFolder) -> bool:
    return bool(item.children) or item.suffix in CODE_SUFFIXES or item.suffix == ".zip"


def _moodle_label(item: FileOrFolder) -> FileLabel | None:
    found = _MOODLE.fullmatch(item.name)
    if not found or _CANVAS_ANONYMOUS.fullmatch(item.name):
        return None
    sender = platform_student("moodle", found["id"] or DEFAULT_GROUP_ID, found["name"])
    return FileLabel(sender, item, found["file"])


def _canvas_labels(
    items: Sequence[FileOrFolder], ids: Collection[str | None]
) -> dict[str, FileLabel]:
    titles = _group_titles(items)
    labels, names = {}, defaultdict(set)
    for item in items:
        if found := _CANVAS_ANONYMOUS.fullmatch(item.name) or _user_in(item.name, ids, titles):
            labels[item.name] = label = _canvas_label(item, found)
            names[label.sender.key].add(label.sender.name)
    # One id under two names is no user's: it is the year in `ann_2024_10_hw` and `bo_2024_10_hw`.
    return {name: label for name, label in labels.items() if len(names[label.sender.key]) == 1}


def _group_titles(items: Sequence[FileOrFolder]) -> set[str]:
    """The `team` of `team_3`: a word for a group, or any word that comes with several numbers."""
    numbers = defaultdict(set)
    for item in items:
        if found := _CANVAS_NUMBERED_GROUP.fullmatch(item.name):
            numbers[found["title"]].add(found["number"])
    return {title for title in numbers if len(numbers[title]) > 1 or _GROUP_WORD.search(title)}


def _user_in(name: str, ids: Collection[str | None], titles: set[str]) -> re.Match[str] | None:
    """`team_3_501_9001_a.py` is from user 501 of `team_3`, or from user 3, as `9001_a.py`."""
    alone, in_group = _CANVAS.fullmatch(name), _CANVAS_NUMBERED_GROUP.fullmatch(name)
    if not alone or not in_group:
        return alone or in_group
    if (alone["id"] in ids) != (in_group["id"] in ids):
        return alone if alone["id"] in ids else in_group
    return in_group if in_group["title"] in titles else alone


def _canvas_label(item: FileOrFolder, found: re.Match[str]) -> FileLabel:
    if found.re is _CANVAS_ANONYMOUS:
        sender = Student(key=f"canvas-anon-{found['code']}", name=found["name"], platform="canvas")
    else:
        sender = platform_student("canvas", found["id"], found["name"])
    return FileLabel(sender, item, found["file"], int(found["upload"] or 0), bool(found["late"]))
