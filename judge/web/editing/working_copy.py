"""An assignment as its teacher is editing it: the folder, with the draft laid over it."""

import difflib
import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from judge.course.assignment import FILE_NAME
from judge.course.assignment.copies import DATA_FOLDER as COPIED_DATA
from judge.course.assignment.document import MAX_FILE_BYTES, parse_document
from judge.course.assignment.model import digest
from judge.course.authoring import student_part
from judge.course.authoring.student_part import FOLDER as STUDENT
from judge.messages import Message
from judge.support.encoding import decode
from judge.support.errors import InputError
from judge.web import marks, snapshots
from judge.web.course_folder import assignment_folders
from judge.web.editing.folder import AssignmentFolder, named_paths, place_of
from judge.web.models import EditedFile
from judge.web.refusals import without_folder

HANDOUT = f"{STUDENT}/handout.md"
STARTER = f"{STUDENT}/starter.py"
PRIVATE = "data"
"""Where uploads go that students must not get as they are."""
_TEXT_SUFFIXES = (".md", ".toml", ".py", ".cpp", ".txt")


class WorkingCopy:
    def __init__(self, name: str) -> None:
        course: Path = settings.COURSE_FOLDER
        path = assignment_folders(course).get(name, course / name)
        self.name, self.folder = name, AssignmentFolder(Path(os.path.realpath(path)))
        rows = EditedFile.objects.filter(name=name).defer("content").order_by("place")
        self.edits = {edit.place: edit for edit in rows}

    @property
    def exists(self) -> bool:
        return bool(self.edits) or self.name in assignment_folders(settings.COURSE_FOLDER)

    @property
    def stamp(self) -> str:
        """Changes with every edit."""
        return digest([(each.place, each.version, each.base) for each in self.edits.values()])

    def read(self, place: str) -> bytes | None:
        if not (edit := self.edits.get(place)):
            return self.folder.read(place)
        content = EditedFile.objects.filter(pk=edit.pk).values_list("content", flat=True).first()
        return None if content is None else bytes(content)

    def document(self) -> dict[str, Any]:
        """`assignment.toml`, parsed and not checked. Raises InputError."""
        return parse_document(self.read(FILE_NAME) or b"", Path(FILE_NAME))

    @property
    def title(self) -> str:
        return self._title_in(FILE_NAME) or self.name

    def _title_in(self, place: str) -> str:
        with suppress(InputError):
            return str(parse_document(self.read(place) or b"", Path(place)).get("title", ""))
        return ""

    def text(self, place: str) -> str | None:
        """For the editor. The handout has the heading that publishing will give it."""
        text = text_of(place, self.read(place))
        if text and place == HANDOUT:
            return student_part.retitled(text, self._title_in(student_part.RECORD), self.title)
        return text

    def settings_text(self) -> str:
        """`assignment.toml` as its parser gets it. Raises InputError unless it is TOML."""
        self.document()
        return (text_of(FILE_NAME, self.read(FILE_NAME)) or "").replace("\N{NO-BREAK SPACE}", " ")

    def places(self) -> list[str]:
        """The assignment's files. Whatever else its folder holds, such as grades, is left out."""
        tops = [FILE_NAME, STUDENT, PRIVATE]
        with suppress(InputError):
            tops += named_paths(self.document())
        found = set(self.folder.places_at(student_part.RECORD))
        for top in tops:
            with suppress(InputError):
                found.update(self.folder.places_at(place_of(top)))
        removed = {place for place, edit in self.edits.items() if not edit.version}
        return sorted((found | self.edits.keys()) - removed)

    def conflicts(self) -> list[str]:
        """The edited files that somebody has meanwhile changed in the folder."""
        return [
            place
            for place, edit in self.edits.items()
            if not is_generated(place)
            and self.version_in_folder(place) not in (edit.base, edit.version)
        ]

    def version_in_folder(self, place: str) -> str:
        return version_of(place, self.folder.read(place))

    def write(self, files: Mapping[str, bytes | None]) -> None:
        """To the draft, inside `locked`. None removes a file."""
        for place, content in files.items():
            version, in_folder = version_of(place, content), self.version_in_folder(place)
            old = self.edits.pop(place, None)
            EditedFile.objects.filter(name=self.name, place=place).delete()
            if version != in_folder:
                base = old.base if old else in_folder
                self.edits[place] = EditedFile.objects.create(
                    name=self.name, place=place, content=content, version=version, base=base
                )
        self.edits = dict(sorted(self.edits.items()))

    def with_text(self, place: str, text: str) -> bytes:
        """The file with this text from an editor. It keeps its own ends of lines."""
        content, text = self.read(place) or b"", text.replace("\r\n", "\n")
        if text == self.text(place):
            return content  # An untouched starter goes on following the tests.
        old = decode(content)
        if place == HANDOUT:
            if self.text(place) != text_of(place, content):  # The heading follows the title.
                text = student_part.retitled(text, self.title, self._title_in(student_part.RECORD))
            text = student_part.unfold_rules(text, old.replace("\r\n", "\n"))
        return (text.replace("\n", "\r\n") if "\r\n" in old else text).encode(errors="replace")

    @contextmanager
    def written_out(self, unsaved: Mapping[str, bytes] = {}) -> Iterator[AssignmentFolder]:
        """A private folder with these files and no links, where every path is known to stay."""
        with snapshots.scratch_folder() as scratch:
            copy = AssignmentFolder(scratch / self.name)
            try:
                text = unsaved.get(FILE_NAME, self.read(FILE_NAME) or b"")
                named = [place_of(p) for p in named_paths(parse_document(text, Path(FILE_NAME)))]
                places = {*self.places(), *(p for n in named for p in self.folder.places_at(n))}
                for place in places - unsaved.keys():
                    copy.write({place: self.read(place)})
                copy.write(unsaved)
                yield copy
            except InputError as error:
                raise InputError(without_folder(copy.root, error.message)) from None


@contextmanager
def locked(name: str) -> Iterator[WorkingCopy]:
    """Nobody else edits or publishes meanwhile."""
    with transaction.atomic():
        marks.lock_course()
        yield WorkingCopy(name)


def is_generated(place: str) -> bool:
    """Publishing writes these afresh."""
    copied = place.startswith(f"{STUDENT}/{COPIED_DATA}/")
    return copied or place in (student_part.RECORD, f"{STUDENT}/{FILE_NAME}")


def text_of(place: str, content: bytes | None) -> str | None:
    """As an editor shows it. None if the file is not for an editor."""
    if not place.lower().endswith(_TEXT_SUFFIXES) or len(content or b"") > MAX_FILE_BYTES:
        return None
    text = decode(content or b"").replace("\r\n", "\n")
    if place == STARTER:
        return student_part.without_command(text)
    return student_part.fold_rules(text) if place == HANDOUT else text


def version_of(place: str, content: bytes | None) -> str:
    """Only what an editor shows counts, so a rewritten part of the handout is no conflict."""
    if content is None:
        return ""
    text = text_of(place, content)
    return hashlib.sha256(content if text is None else text.encode(errors="replace")).hexdigest()


def changed_lines(place: str, old: bytes | None, new: bytes | None) -> list[str]:
    """A unified diff without its heading. It is empty for a file that is not text."""
    before, after = text_of(place, old), text_of(place, new)
    if before is None or after is None:
        return []
    return list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=2, lineterm=""))[2:]


def editable_place(given: str) -> str:
    """Raises InputError."""
    if is_generated(place := place_of(given)):
        raise InputError(Message("editing.is_generated", path=place))
    return place
