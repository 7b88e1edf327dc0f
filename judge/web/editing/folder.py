"""An assignment's folder, as far as the browser may reach it. A place is a path from its top."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from judge.course.assignment.schema import ALL_OPTIONS
from judge.course.authoring.student_part import RECORD
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.files import files_in
from judge.support.kinds import File
from judge.web.settings import DATA_FOLDER

_MOST_LEVELS = 10
_MOST_NAME_BYTES = 200


def place_of(given: str) -> str:
    """In its plain spelling. Raises InputError for a path that could lead out, or is hidden."""
    path = PurePosixPath(given)
    parts = path.parts
    if (
        not 0 < len(parts) <= _MOST_LEVELS
        or given.startswith(("/", "~"))
        or parts[0] == DATA_FOLDER
        or any(part.startswith(".") for part in parts)
    ):
        raise InputError(Message("editing.leads_out", path=given[:200]))
    is_long = any(len(part.encode(errors="replace")) > _MOST_NAME_BYTES for part in parts)
    if is_long or "\\" in given or any(c < " " or "\ud800" <= c <= "\udfff" for c in given):
        raise InputError(Message("editing.bad_file_name", path=ascii(given[:200])))
    return str(path)


def named_paths(document: Mapping[str, Any]) -> Iterator[str]:
    """The value of every key that is declared as a file. The document has not been checked."""
    built_in = {each.key: each.kind.words for each in ALL_OPTIONS if isinstance(each.kind, File)}
    for table in [document, *tests_in(document)]:
        for key, names in built_in.items():
            if isinstance(given := table.get(key), str) and given and given not in names:
                yield given


def tests_in(document: Mapping[str, Any]) -> list[dict[str, Any]]:
    tests = document.get("test")
    is_sound = isinstance(tests, list) and all(isinstance(each, dict) for each in tests)
    return tests if is_sound and tests else []


@dataclass(frozen=True)
class AssignmentFolder:
    root: Path
    """With its links resolved. It need not exist."""

    def path(self, place: str) -> Path:
        """Raises InputError if the place, or a link on the way to it, leads out."""
        path = self.root / (place if place == RECORD else place_of(place))
        real = Path(os.path.realpath(path))  # Path.resolve raises on a loop of links.
        if real != path:
            if not real.is_relative_to(self.root):
                raise InputError(Message("editing.leads_out", path=place))
            place_of(str(real.relative_to(self.root)))
        return path

    def read(self, place: str) -> bytes | None:
        path = self.path(place)
        try:
            return path.read_bytes() if path.is_file() else None
        except OSError as error:
            message = Message("server.unreadable", path=place, reason=error.strerror)
            raise InputError(message) from None

    def places_at(self, place: str) -> list[str]:
        """The file itself, or the files in the folder."""
        path = self.path(place)
        return [place] if path.is_file() else list(files_in(path, f"{place}/"))

    def write(self, files: Mapping[str, bytes | None]) -> None:
        """None removes a file. Nothing is replaced until every new file is on the disk."""
        paths = {place: self.path(place) for place in files}
        for place, path in paths.items():
            if Path(os.path.realpath(path)) != path:
                raise InputError(Message("editing.is_link", path=place))
            if path.is_dir():
                raise InputError(Message("editing.is_folder", path=place))
        try:
            with ExitStack() as cleanup:
                ready = {}
                for place, path in paths.items():
                    if (content := files[place]) is not None:
                        path.parent.mkdir(parents=True, exist_ok=True)
                        ready[place] = new = path.with_name(f".{os.urandom(8).hex()}.tmp")
                        cleanup.callback(new.unlink, missing_ok=True)
                        new.write_bytes(content)
                        if path.exists():
                            shutil.copymode(path, new)
                for place, path in paths.items():
                    if place in ready:
                        ready[place].replace(path)
                    else:
                        path.unlink(missing_ok=True)
        except OSError as error:
            message = Message("support.cannot_write", path=path, reason=error.strerror)
            raise InputError(message) from None
