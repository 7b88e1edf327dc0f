"""Read the code among one student's files, within limits that are that student's alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from judge.submission.archive import Node, unzip
from judge.submission.notebook import MAX_NOTEBOOK_BYTES, notebook_source
from judge.submission.source import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, SOURCE_SUFFIXES
from judge.support.errors import InputError
from judge.support.terminal import printable

MAX_UNPACKED_BYTES = 64 << 20
MAX_ENTRIES = 20_000
MAX_DEPTH = 16
MAX_ZIP_DEPTH = 3
MAX_NOTEBOOKS = 20

CODE_SUFFIXES = SOURCE_SUFFIXES | {".ipynb"}

_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta", "CMakeCache.txt"})


@dataclass(frozen=True)
class Upload:
    """A file or folder of one student's, and when it came."""

    node: Node
    number: int = 0
    """Higher for a later upload, where the platform says."""
    late: bool = False
    folder: tuple[str, ...] = ()
    zip_depth: int = 0

    @property
    def parts(self) -> tuple[str, ...]:
        return (*self.folder, self.node.name) if self.node.name else self.folder

    @property
    def path(self) -> str:
        return printable("/".join(self.parts))


@dataclass(frozen=True)
class Source:
    upload: Upload
    code: bytes


@dataclass
class Contents:
    sources: list[Source] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    """The files that are not code."""
    problems: list[str] = field(default_factory=list)
    """What may have been code but was not read, each as a sentence without its full stop."""
    read_failed: bool = False
    """Whether the teacher's disk or download is behind one of the problems."""


def read_contents(uploads: Iterable[Upload]) -> Contents:
    reader = _Reader()
    reader.read_all(uploads)
    return reader.contents


class _Reader:
    def __init__(self) -> None:
        self.contents = Contents()
        self._bytes_left = MAX_UNPACKED_BYTES
        self._entries_left = MAX_ENTRIES
        self._notebooks_left = MAX_NOTEBOOKS

    def read_all(self, uploads: Iterable[Upload]) -> None:
        """Go level by level, zips last, so that a bulky extra cannot crowd out the answer."""
        level = list(uploads)
        while level:
            level.sort(key=lambda each: (each.node.suffix == ".zip", -each.number, each.parts))
            level = [inner for upload in level for inner in self._visit(upload)]

    def _visit(self, upload: Upload) -> list[Upload]:
        try:
            return self._open(upload)
        except InputError as error:
            problem = str(error)
        except OSError as error:
            problem = f"could not be read: {error.strerror}"
            self.contents.read_failed |= upload.zip_depth == 0
        self.contents.problems.append(f"{upload.path or 'the folder'} {problem}")
        return []

    def _open(self, upload: Upload) -> list[Upload]:
        node = upload.node
        if node.children:
            return self._enter(upload, node.children())
        if not node.read:
            raise InputError("is a link or a device, which is never opened")
        if node.suffix == ".zip":
            return self._enter(replace(upload, zip_depth=upload.zip_depth + 1), self._unzip(upload))
        if node.suffix in CODE_SUFFIXES:
            self.contents.sources.append(Source(upload, self._code(node)))
        else:
            self.contents.others.append(upload.path)
        return []

    def _enter(self, upload: Upload, nodes: list[Node]) -> list[Upload]:
        if upload.parts and any(node.name in _ENVIRONMENT_MARKS for node in nodes):
            return []
        if len(upload.parts) > MAX_DEPTH:
            raise InputError(f"is more than {MAX_DEPTH} folders deep")
        if len(nodes) > self._entries_left:
            raise InputError(f"takes the hand-in past {MAX_ENTRIES:,} files")
        self._entries_left -= len(nodes)
        return [replace(upload, node=node, folder=upload.parts) for node in nodes]

    def _unzip(self, upload: Upload) -> list[Node]:
        if upload.zip_depth >= MAX_ZIP_DEPTH:
            raise InputError(f"is a zip inside {MAX_ZIP_DEPTH} others")
        return unzip(self._bytes(upload.node, MAX_UNPACKED_BYTES), MAX_ENTRIES)

    def _code(self, node: Node) -> bytes:
        if len(self.contents.sources) >= MAX_SOURCE_FILES:
            raise InputError(f"takes the hand-in past {MAX_SOURCE_FILES} source files")
        if node.suffix != ".ipynb":
            return self._bytes(node, MAX_SOURCE_BYTES)
        self._notebooks_left -= 1
        if self._notebooks_left < 0:
            raise InputError(f"takes the hand-in past {MAX_NOTEBOOKS} notebooks")
        data = self._bytes(node, MAX_NOTEBOOK_BYTES)
        try:
            return notebook_source(data)
        except InputError as error:
            raise InputError(f"could not be read: {error}") from None

    def _bytes(self, node: Node, limit_bytes: int) -> bytes:
        assert node.read
        if node.size_bytes > limit_bytes:
            raise InputError(f"is larger than {limit_bytes >> 20} MiB")
        if node.size_bytes > self._bytes_left:
            raise InputError(f"takes the hand-in past {MAX_UNPACKED_BYTES >> 20} MiB, unpacked")
        self._bytes_left -= node.size_bytes
        return node.read()
