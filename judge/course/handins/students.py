"""Who a student is, and what the names in a platform's download say about that."""

import hashlib
import re
from dataclasses import dataclass
from typing import Literal

from judge.support.terminal import printable

Platform = Literal["canvas", "moodle"]

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[a-zA-Z0-9]{5}))_"
    r"((?P<upload>\d+)_|(?=(text|link)\.html$))(?P<file>.+)",
    re.DOTALL,
)
_CANVAS = re.compile(
    r"(?P<name>.*?)_(?P<late>(LATE|late)_)?(?P<id>[1-9]\d*)_"
    r"((?P<upload>[1-9]\d{0,19})_|(?=(text|link)\.html$))(?P<file>.+)",
    re.DOTALL,
)
_KEY_LENGTH = 48
_RESERVED_KEY = re.compile(r"(canvas|moodle)-.*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


@dataclass(frozen=True, kw_only=True)
class Student:
    key: str
    """Unique in the class, the same in a later download, and safe as a file name."""
    name: str
    """As the platform or the file name gives it. Two students may share one."""
    platform: Platform | None = None
    platform_id: str | None = None
    """Canvas's user id or Moodle's participant id. Anonymous grading in Canvas hides it."""


@dataclass(frozen=True)
class Label:
    """What the name of one file or folder at the top of a download says."""

    student: Student
    file: str = ""
    """The name without the platform's additions."""
    upload: int = 0
    """Canvas's attachment id, which grows with time."""
    late: bool = False


def moodle_label(name: str) -> Label | None:
    if not (found := _MOODLE.fullmatch(name)):
        return None
    key, shown = f"moodle-{found['id']}", printable(found["name"])
    student = Student(key=key, name=shown, platform="moodle", platform_id=found["id"])
    return Label(student, found["file"])


def canvas_label(name: str) -> Label | None:
    anonymous = _CANVAS_ANONYMOUS.fullmatch(name)
    if not (found := anonymous or _CANVAS.fullmatch(name)):
        return None
    student = Student(
        key=f"canvas-anon-{found['id']}" if anonymous else f"canvas-{found['id']}",
        name=printable(found["name"]) or found["id"],
        platform="canvas",
        platform_id=None if anonymous else found["id"],
    )
    return Label(student, found["file"], int(found["upload"] or 0), bool(found["late"]))


def named_student(name: str) -> Student:
    """A student who is known only by the name of a file or folder."""
    key = re.sub(r"[^\w .,()@+-]|^[\W]|[ .]$", "_", name[:_KEY_LENGTH])
    if key != name or _RESERVED_KEY.fullmatch(key):
        key = with_digest(f"_{key}", name)
    return Student(key=key, name=printable(name))


def with_digest(key: str, name: str) -> str:
    """Set a key apart from any other. No key has a `~` of its own."""
    return f"{key}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"
