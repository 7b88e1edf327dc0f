"""A student's code, read once so that what is hashed is what runs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from judge.messages import Message
from judge.support.declarations import declare
from judge.support.kinds import Line

MAX_SOURCE_BYTES = 4 << 20
MAX_NOTEBOOK_BYTES = 32 << 20

CPP_SUFFIXES = frozenset({".cpp", ".cc", ".cxx", ".c++"})
PYTHON_SUFFIXES = frozenset({".py", ".ipynb"})
HEADER_SUFFIXES = frozenset({".h", ".hpp"})


@dataclass(frozen=True)
class Function:
    """Which of a student's functions is wanted."""

    name: str | None = declare(
        None,
        Line(),
        "The function to call.  [default: calc_score]",
        name="function",
        metavar="NAME",
    )
    """None for `calc_score`, `calc_scores` or, in C++, `calcScore`."""
    takes_labels: bool = False
    """It is an impurity, which is given one list of labels rather than a split."""

    def names(self, is_cpp: bool = False) -> tuple[str, ...]:
        """What it may be called. The first of these that is defined counts."""
        if self.name:
            return (self.name,)
        return ("calcScore",) if is_cpp else ("calc_score", "calc_scores")

    @property
    def others(self) -> tuple[str, ...]:
        """What else the student must define for it to be called."""
        return ()

    @property
    def call_for_worker(self) -> dict[str, object] | None:
        """None if the worker simply calls the function."""
        return None

    @property
    def parameters(self) -> str:
        return "labels" if self.takes_labels else "label_groups"


CALC_SCORE = Function()


@dataclass(frozen=True)
class Submission:
    name: str
    """What to call it in messages."""
    entry: str
    """The file that defines the function."""
    files: Mapping[str, bytes]
    """The entry and its helpers as they were saved, by relative path with forward slashes."""
    function: Function = CALC_SCORE
    notes: tuple[Message, ...] = ()
    """What was passed over in reading it."""
    in_run_order: bool = False
    """A notebook's cells are taken in the order in which they were last run, not from the top."""

    @property
    def key(self) -> str:
        """Tells it from the student's others. Stored outcomes are found by it; nobody reads it."""
        return self.name + " (in the order that its cells were run)" * self.in_run_order

    @property
    def is_cpp(self) -> bool:
        suffix = PurePosixPath(self.entry).suffix.lower()
        if suffix in CPP_SUFFIXES | PYTHON_SUFFIXES:
            return suffix in CPP_SUFFIXES
        name = re.escape(self.function.names(is_cpp=True)[0]).encode()
        return bool(re.search(rb"\bdouble\s+%s\s*\(" % name, self.files[self.entry]))

    @property
    def sha256(self) -> str:
        """The entry's hash, as `sha256sum` prints it; any helpers are hashed after it."""
        import hashlib  # Late, since loading OpenSSL would slow the start of every run.

        digest = hashlib.sha256(self.files[self.entry])
        for name in sorted(self.files.keys() - {self.entry}):
            digest.update(f"\0{name!a}\0{len(self.files[name])}\0".encode() + self.files[name])
        return digest.hexdigest()


def cannot_read(path: object, error: OSError) -> Message:
    return Message("submission.cannot_read", name=path, reason=error.strerror)


def max_bytes(file_name: str) -> int:
    """A notebook gets more room, for the pictures in it."""
    return MAX_NOTEBOOK_BYTES if file_name.lower().endswith(".ipynb") else MAX_SOURCE_BYTES
