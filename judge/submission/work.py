"""All that one student submitted, and which of its files may be the answer."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.messages import Message
from judge.submission import skim
from judge.submission.archive import FileOrFolder, in_memory, on_disk
from judge.submission.contents import CodeFile, Contents, SentFile, read_contents
from judge.submission.source import (
    CALC_SCORE,
    CPP_SUFFIXES,
    HEADER_SUFFIXES,
    MAX_SOURCE_BYTES,
    PYTHON_SUFFIXES,
    Function,
    Submission,
    cannot_read,
)
from judge.support.errors import InputError

MAX_CANDIDATES = 8
COPY_NUMBER = re.compile(r"(.+?)(?:-(\d\d?)| ?[(（](\d{1,3})[)）])", re.DOTALL)
"""The stem that Canvas or a browser gives to a second file of one name: `a-1`, or `a (2)`."""

_MAX_PROBLEMS = 5
# Files that were copied or zipped together differ by this much, in no meaningful order.
_SAME_MOMENT_SECONDS = 4


@dataclass(frozen=True)
class Work:
    files: tuple[CodeFile, ...] = ()
    """Newest first."""
    untouched: frozenset[str] = frozenset()
    """The names of those that differ from a file that was handed out in comments at most."""
    reason: Message | None = None
    """Why there is nothing to grade, in a sentence for the student."""
    notes: tuple[Message, ...] = ()
    """Sentences on what was passed over, for the student and the teacher."""
    read_failed: bool = False
    """The reason is the teacher's disk or download, not the student: this must not become a 0."""

    def candidates(self, function: Function = CALC_SCORE) -> list[Submission]:
        """Give the files that may define the function: newest first, and starters last.

        Where the student has defined it nowhere, the likeliest of their own files comes first, so
        that they are told what is wrong with it.
        """
        programs = [file for file in self.files if file.suffix not in HEADER_SUFFIXES]
        defining = [file for file in programs if _defines(file, function)]
        answers = [file for file in defining if self._is_written(file, function)]
        if not answers:
            own = [f for f in programs if f not in defining and f.name not in self.untouched]
            near = [file for file in own if skim.mentions(file.text, function.names()[0])]
            with_code = [file for file in own if b"return" in file.text]
            answers = (near or with_code or ([] if defining else own or programs))[:1]
        ordered = answers + [file for file in defining if file not in answers]
        found = []
        for file in ordered[:MAX_CANDIDATES]:
            found.append(submission := self._submission(file, function))
            if skim.is_redefined_out_of_order(file.data, file.text, function.names()):
                note = Message("submission.in_run_order", name=submission.name)
                found.append(replace(submission, notes=(note,), in_run_order=True))
        return found[:MAX_CANDIDATES]

    def has_answer(self, function: Function = CALC_SCORE) -> bool:
        """Whether some file appears to define the function, and is more than a starter."""
        return any(self._is_written(file, function) for file in self.files)

    def _is_written(self, file: CodeFile, function: Function) -> bool:
        names = function.names(file.is_cpp)
        return file.name not in self.untouched and skim.is_written(file.text, names, file.is_cpp)

    def _submission(self, entry: CodeFile, function: Function) -> Submission:
        files = {entry.path: entry, **_helpers(entry, self.files, function)}
        # Leave off the folders that hold them all, down to one that they import as a package.
        imported = [file.imported_words for file in files.values()] if len(files) > 1 else []
        shared = 0
        for folder, *others in zip(*(path[:-1] for path in files), strict=False):
            if set(others) - {folder} or any(folder.encode() in words for words in imported):
                break
            shared += 1
        by_name = {"/".join(path[shared:]): file.data for path, file in files.items()}
        return Submission(entry.name, "/".join(entry.path[shared:]), by_name, function)


def read_work(path: str | os.PathLike[str], handed_out: Collection[bytes] = ()) -> Work:
    """Read a file, folder or zip that is all one student's. Raises InputError if it is missing.

    `handed_out` holds the contents of the files that the students were given, such as the starter.
    """
    try:
        found = on_disk(Path(path))
    except OSError as error:
        raise InputError(cannot_read(path, error)) from None
    nameless = FileOrFolder("", children=found.children)
    return assemble([SentFile(nameless if found.children else found)], handed_out)


def work_of_files(files: Mapping[str, bytes], handed_out: Collection[bytes] = ()) -> Work:
    """Read files that came together, as from a form. Their names may be anything."""
    return assemble([SentFile(in_memory(files))], handed_out)


def assemble(uploads: Sequence[SentFile], handed_out: Collection[bytes] = ()) -> Work:
    """Read one student's uploads. Whatever is wrong with them becomes a reason or a note."""
    contents = read_contents(uploads)
    programs = [file for file in contents.code if file.suffix not in HEADER_SUFFIXES]
    untouched = {file.name for file in programs if _is_handed_out(file, handed_out)}
    only_untouched = len(untouched) == len(programs)
    if not programs or contents.read_failed or (contents.problems and only_untouched):
        return Work(reason=_reason(contents), read_failed=contents.read_failed)

    notes = []
    if only_untouched:
        notes.append(Message("submission.unchanged", names=sorted(untouched)))
    if contents.problems:
        notes.append(Message.joined(Message("submission.some_left_out"), *_problems(contents)))
    return Work(_newest_first(contents.code), frozenset(untouched), notes=tuple(notes))


def _reason(contents: Contents) -> Message:
    if contents.problems:
        return Message.joined(Message("submission.nothing_graded"), *_problems(contents))
    if found := contents.others + [file.name for file in contents.code]:
        return Message("submission.no_code", names=found)
    return Message("submission.empty")


def _problems(contents: Contents) -> list[Message]:
    shown, others = contents.problems[:_MAX_PROBLEMS], contents.problems[_MAX_PROBLEMS:]
    return [*shown, Message("submission.more_problems", count=len(others))] if others else shown


def _defines(file: CodeFile, function: Function) -> bool:
    return skim.defines(file.text, function.names(file.is_cpp), file.is_cpp)


def _is_handed_out(file: CodeFile, handed_out: Collection[bytes]) -> bool:
    def bare(text: bytes) -> bytes:
        return skim.without_remarks(text, file.is_cpp).translate(None, b" \t\n")

    return bare(file.text) in [bare(skim.rough_text(each)) for each in handed_out]


def _newest_first(files: Sequence[CodeFile]) -> tuple[CodeFile, ...]:
    newest = max(file.modified_seconds for file in files)

    def age(file: CodeFile) -> tuple[int, float, int, str]:
        moments = (newest - file.modified_seconds) // _SAME_MOMENT_SECONDS
        return -file.upload_number, moments, len(file.path), file.name

    return tuple(sorted(files, key=age))


def _helpers(
    entry: CodeFile, files: Sequence[CodeFile], function: Function
) -> dict[tuple[str, ...], CodeFile]:
    """Give the modules or headers that the entry may import, and the C++ files it may link to."""
    suffixes = CPP_SUFFIXES | HEADER_SUFFIXES if entry.is_cpp else PYTHON_SUFFIXES
    unused: dict[tuple[str, ...], CodeFile] = {}
    for file in files:
        if file.suffix in suffixes and file is not entry:
            unused.setdefault(file.path, file)
            # Canvas and browsers rename a second `utils.py`, but the answer still imports `utils`.
            unused.setdefault((*file.path[:-1], _original_name(file.path[-1])), file)
    unused.pop(entry.path, None)

    needed_words = {path: _words_of_import(path) for path in unused}
    for path, file in unused.items():
        if file.suffix in CPP_SUFFIXES and not _defines(file, function):
            needed_words[path] = set()  # Linking names no file.
    helpers, importers, room = {}, [entry], MAX_SOURCE_BYTES
    while importers:
        imported = importers.pop().imported_words
        for path in [path for path in unused if needed_words[path] <= imported]:
            helper = unused.pop(path)
            size = len(helper.text if helper.suffix == ".ipynb" else helper.data)
            if size <= room:
                helpers[path], room = helper, room - size
                importers.append(helper)
    return helpers


def _original_name(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    while copy := COPY_NUMBER.fullmatch(stem):
        stem = copy[1]
    return stem + dot + suffix


def _words_of_import(path: tuple[str, ...]) -> set[bytes]:
    *folders, name = path
    if name.endswith(".ipynb"):  # Only `%run` takes a notebook, and by its whole name.
        return set(skim.words(name.encode()))
    module = folders[-1] if folders and name == "__init__.py" else name.rpartition(".")[0]
    return set(skim.words(module.encode()))
