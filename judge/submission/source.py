"""A student's code, read once so that what is hashed is what runs."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from judge.support.errors import InputError

MAX_SOURCE_BYTES = 4 << 20
MAX_SOURCE_FILES = 200

CPP_SUFFIXES = frozenset({".cpp", ".cc", ".cxx", ".c++"})
SOURCE_SUFFIXES = CPP_SUFFIXES | {".py", ".h", ".hpp"}

_CPP_SCORER = rb"\bdouble\s+calcScore\s*\("
_DEFINES_SCORER = re.compile(
    rb"^(\xef\xbb\xbf)?(def\s+calc_scores?\s*\(|calc_scores?\s*=)|" + _CPP_SCORER,
    re.MULTILINE,
)


@dataclass(frozen=True)
class Function:
    """Which of a student's functions is wanted."""

    name: str | None = None
    """None for `calc_score`, `calc_scores` or, in C++, `calcScore`."""
    takes_labels: bool = False
    """It is an impurity, which is given one list of labels rather than a split."""


CALC_SCORE = Function()


@dataclass(frozen=True)
class Submission:
    name: str
    """What to call it in messages."""
    entry: str
    """The file that defines the scoring function."""
    files: Mapping[str, bytes]
    """The entry and its helpers, by relative path with forward slashes."""
    function: Function = CALC_SCORE

    @property
    def is_cpp(self) -> bool:
        suffix = PurePosixPath(self.entry).suffix.lower()
        if suffix in CPP_SUFFIXES or suffix in (".py", ".ipynb"):
            return suffix in CPP_SUFFIXES
        return bool(re.search(_CPP_SCORER, self.files[self.entry]))

    @property
    def sha256(self) -> str:
        """The entry's hash, as `sha256sum` prints it; any helpers are hashed after it."""
        digest = hashlib.sha256(self.files[self.entry])
        for name in sorted(self.files.keys() - {self.entry}):
            digest.update(f"\0{name!a}\0{len(self.files[name])}\0".encode() + self.files[name])
        return digest.hexdigest()


def read_submission(path: str | os.PathLike[str], function: Function = CALC_SCORE) -> Submission:
    """Read one file alone, or a folder that is one student's and may hold helper modules."""
    path = Path(path)
    try:
        if not path.is_dir():
            return Submission(str(path), path.name, {path.name: _read_file(path)}, function)
        files = _read_sources(_sources_under(path))
    except OSError as error:
        raise InputError(f"cannot read {error.filename or path}: {error.strerror}") from None
    entries = scorer_files(files) or list(files)
    if len(entries) != 1:
        found = ", ".join(entries) or "none"
        raise InputError(f"{path} must hold one file that defines calc_score; found {found}")
    return Submission(str(path), entries[0], files, function)


def scorer_files(files: Mapping[str, bytes]) -> list[str]:
    """Name the files that appear to define a scoring function."""
    return [
        name
        for name, source in files.items()
        if not name.endswith((".h", ".hpp")) and _DEFINES_SCORER.search(source)
    ]


def _read_file(path: Path) -> bytes:
    if path.suffix.lower() != ".ipynb":
        return _read_sources({path.name: path})[path.name]
    from judge.submission.notebook import MAX_NOTEBOOK_BYTES, notebook_source

    with path.open("rb") as file:
        return notebook_source(file.read(MAX_NOTEBOOK_BYTES + 1))


def _sources_under(folder: Path) -> dict[str, Path]:
    sources = {}
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            # A link could bring in a file that is not the student's.
            if path.suffix.lower() in SOURCE_SUFFIXES and path.is_file() and not path.is_symlink():
                sources[path.relative_to(folder).as_posix()] = path
        if len(sources) > MAX_SOURCE_FILES:
            raise InputError(f"{folder} holds more than {MAX_SOURCE_FILES} source files")
    return sources


def _read_sources(paths: Mapping[str, Path]) -> dict[str, bytes]:
    files, room = {}, MAX_SOURCE_BYTES
    for name, path in paths.items():
        with path.open("rb") as file:
            files[name] = file.read(room + 1)
        room -= len(files[name])
        if room < 0:
            raise InputError(f"{path}: a submission may be {MAX_SOURCE_BYTES >> 20} MiB at most")
    return files
