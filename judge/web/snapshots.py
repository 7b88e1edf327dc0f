"""An assignment's files as they were at one moment: from its folder to the database, and back.

Each file is stored once, under the SHA-256 of its content, in pieces. Each piece has a transaction
of its own, so a large dataset never holds the database's lock for long.
"""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomli_w
from django.conf import settings

from judge.course.assignment import FILE_NAME, Assignment
from judge.course.assignment.model import digest
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.files import files_in
from judge.web.models import FilePiece, ServedAssignment, StoredSnapshot

MOST_FILES = 2000
MOST_BYTES = 1 << 30
_PIECE_BYTES = 1 << 20
_FOR_PAGES = ("student/handout.md", "student/starter.py", ".last-written.toml")

Manifest = dict[str, str]
"""The digest of each file, by its path from the assignment's folder."""


def sources_of(assignment: Assignment) -> dict[str, Path]:
    """The files that a snapshot holds, by their places in it."""
    folder = assignment.folder
    sources = {FILE_NAME: assignment.path, **files_in(folder / "student", "student/")}
    sources |= {place: folder / place for place in _FOR_PAGES if (folder / place).is_file()}
    for table, files in _tables(assignment):
        for key, path in files.items():
            place = _place(folder, table[key], path)
            sources |= files_in(path, f"{place}/") if path.is_dir() else {place: path}
    return sources


def store(assignment: Assignment) -> Manifest:
    """Nothing is served by this. Call it outside any transaction."""
    sources = sources_of(assignment)
    try:
        size = sum(path.stat().st_size for path in sources.values())
        if len(sources) > MOST_FILES or size > MOST_BYTES:
            limits = {"files": MOST_FILES, "mib": MOST_BYTES >> 20}
            raise InputError(Message("server.too_large", folder=assignment.folder, **limits))
        contents = {FILE_NAME: _document(assignment)}
        return {
            place: _store_file(contents.get(place) or path.read_bytes())
            for place, path in sorted(sources.items())
        }
    except OSError as error:
        message = Message("server.unreadable", path=error.filename, reason=error.strerror)
        raise InputError(message) from None


def unpacked(name: str, manifest: Manifest) -> Path:
    """A folder with these files, among the server's data, where no submission can read it."""
    folder = _cache() / digest(sorted(manifest.items())) / name
    if not folder.exists():
        write_out(manifest, folder)
    return folder


def write_out(manifest: Manifest, folder: Path) -> None:
    """The folder appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        unfinished = Path(scratch, "unfinished").resolve()
        for place, file_digest in manifest.items():
            if not (path := (unfinished / place).resolve()).is_relative_to(unfinished):
                raise InputError(Message("server.path_leads_out", path=place))
            path.parent.mkdir(parents=True, exist_ok=True)
            pieces = FilePiece.objects.filter(digest=file_digest).order_by("place")
            with path.open("wb") as file:
                file.writelines(pieces.values_list("content", flat=True).iterator(4))
        try:
            unfinished.rename(folder)
        except OSError:
            if not folder.exists():  # Or else another process was quicker.
                raise


def manifest_of(served: ServedAssignment) -> Manifest | None:
    """None if it was last served by a release that kept no snapshots."""
    stored = StoredSnapshot.objects.filter(served=served, version=served.version).first()
    return stored.files if stored else None


def forget_old() -> None:
    """Call it as the server starts, when nobody is reading or storing one."""
    shutil.rmtree(_cache(), ignore_errors=True)
    wanted: set[str] = set()
    for stored in StoredSnapshot.objects.select_related("served"):
        if stored.version == stored.served.version:
            wanted.update(stored.files.values())
        else:
            stored.delete()
    for unused in set(FilePiece.objects.values_list("digest", flat=True)) - wanted:
        FilePiece.objects.filter(digest=unused).delete()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """No submission can read it. If the server is killed, its next start removes it."""
    _cache().mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_cache()) as folder:
        yield Path(folder).resolve()


def _cache() -> Path:
    return Path(settings.SERVER_DATA, "served")


def _store_file(content: bytes) -> str:
    file_digest = hashlib.sha256(content).hexdigest()
    stored = set(FilePiece.objects.filter(digest=file_digest).values_list("place", flat=True))
    for place, start in enumerate(range(0, len(content), _PIECE_BYTES)):
        if place not in stored:
            piece = content[start : start + _PIECE_BYTES]
            row = FilePiece(digest=file_digest, place=place, content=piece)
            FilePiece.objects.bulk_create([row], ignore_conflicts=True)
    return file_digest


def _tables(assignment: Assignment) -> list[tuple[Mapping[str, Any], Mapping[str, Path]]]:
    """The top table and then each test's, with the files that it names."""
    tests = [(test.settings, test.files) for test in assignment.tests]
    return [(assignment.settings, assignment.files), *tests]


def _place(folder: Path, given: str, path: Path) -> str:
    """As it was given, unless it is reached from outside the folder or through a link."""
    is_plain = not (Path(given).is_absolute() or ".." in Path(given).parts)
    if is_plain and folder.resolve() / given == path:
        return given
    return f"elsewhere/{digest(given)[:8]}/{path.name}"


def _document(assignment: Assignment) -> bytes:
    """The teacher's own text, with its comments, unless a file that it names has a new place."""
    tables = _tables(assignment)
    top, *tests = (
        {**table, **{key: _place(assignment.folder, table[key], files[key]) for key in files}}
        for table, files in tables
    )
    if [top, *tests] == [table for table, _ in tables]:
        return assignment.path.read_bytes()
    return tomli_w.dumps(top | {"test": tests}).encode()
