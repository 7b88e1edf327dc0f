"""A new assignment: from the choices of `judge new`, from a zip, or as a copy. It is a draft."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from django.conf import settings

from judge.course.assignment import FILE_NAME
from judge.messages import Message
from judge.submission.archive import DamagedZip, FileOrFolder, unzip
from judge.support.errors import InputError
from judge.web import snapshots
from judge.web.course_folder import is_one_assignment
from judge.web.editing.folder import place_of
from judge.web.editing.toml_text import with_value
from judge.web.editing.working_copy import WorkingCopy, locked
from judge.web.models import EditedFile, ServedAssignment
from judge.web.refusals import without_folder
from judge.web.settings import DATA_FOLDER

MOST_BYTES = 64 << 20
Files = dict[str, bytes]


def begin(name: str, make_files: Callable[[], Files]) -> None:
    """Raises InputError."""
    _require_free(name)
    files = make_files()
    with locked(name) as copy:
        _require_free(name)
        copy.write(files)


def free_name() -> str:
    taken = _taken_names()
    return next(name for n in range(1, len(taken) + 2) if (name := f"hw{n}") not in taken)


def written_by(create: Callable[[Path], object]) -> Files:
    """What `judge new` writes into a folder."""
    with snapshots.scratch_folder() as folder:
        try:
            create(folder)
        except InputError as error:
            raise InputError(without_folder(folder, error.message)) from None
        paths = [path for path in folder.rglob("*") if path.is_file()]
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def copied_from(original: WorkingCopy) -> Files:
    """Without its times, which have probably passed."""
    text = original.settings_text()
    files: Files = {}
    for place in original.places():
        files[place] = original.read(place) or b""
        _require_small(len(files), sum(map(len, files.values())))
    for key in ("opens", "due"):
        text = with_value(text, (key,), None)
    return files | {FILE_NAME: original.with_text(FILE_NAME, text)}


def unzipped(name: str, data: bytes) -> Files:
    """Links and hidden files are left out, and no path in the zip can lead out of the folder."""
    level = unzip(data, name, 2 * snapshots.MOST_FILES)
    if len(level) == 1 and level[0].children:  # The folder itself was zipped.
        level = level[0].children()
    found = dict(_files_of((each for each in level if each.name != DATA_FOLDER), ""))
    if FILE_NAME not in found:
        raise InputError(Message("editing.zip_lacks_file", name=name, file=FILE_NAME))
    _require_small(len(found), sum(file.size_bytes for file in found.values()))
    _require_no_clash(found)
    try:
        return {place: file.read() for place, file in found.items() if file.read}
    except DamagedZip:
        raise InputError(Message("submission.zip_damaged", name=name)) from None


def _files_of(level: Iterable[FileOrFolder], above: str) -> Iterator[tuple[str, FileOrFolder]]:
    for each in level:
        place = place_of(above + each.name)
        if each.children:
            yield from _files_of(each.children(), f"{place}/")
        elif each.read:
            yield place, each


def _require_no_clash(files: Mapping[str, object]) -> None:
    for folder in {str(parent) for place in files for parent in Path(place).parents} & files.keys():
        raise InputError(Message("editing.is_folder", path=folder))


def _require_small(count: int, size: int) -> None:
    if count > snapshots.MOST_FILES or size > MOST_BYTES:
        limits = {"files": snapshots.MOST_FILES, "mib": MOST_BYTES >> 20}
        raise InputError(Message("editing.too_large", **limits))


def _require_free(name: str) -> None:
    if is_one_assignment(settings.COURSE_FOLDER):
        raise InputError(Message("editing.one_assignment"))
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise InputError(Message("editing.bad_name"))
    if name.casefold() in _taken_names():
        raise InputError(Message("editing.name_taken", name=name))


def _taken_names() -> set[str]:
    """An assignment whose folder has gone still has its attempts."""
    names = [path.name for path in settings.COURSE_FOLDER.iterdir()]
    names += ServedAssignment.objects.values_list("name", flat=True)
    names += EditedFile.objects.values_list("name", flat=True).distinct()
    return {name.casefold() for name in names}
