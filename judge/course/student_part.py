"""An assignment's `student/` folder: keeping it in step, and keeping secrets out of it."""

import filecmp
import shlex
from contextlib import suppress
from pathlib import Path

from judge.course.assignment import FILE_NAME, Assignment
from judge.course.assignment.copies import DATA_FOLDER, practice_copy
from judge.course.assignment.read import read_document
from judge.support.errors import InputError
from judge.support.files import write_atomically

FOLDER = "student"

_START = "<!-- From here to the end mark, `judge new --update` rewrites this page. -->\n"
_END = "<!-- End of the rewritten part. -->"


def write_student_part(assignment: Assignment) -> Path:
    """Keeps what the teacher has added to the handout, and a starter that they have edited."""
    folder = assignment.folder / FOLDER
    files = practice_copy(assignment)
    in_use = {path for test in assignment.tests for path in test.files.values()}
    for name in _copied_before(folder) - files.keys():
        if (folder / name).resolve() not in in_use:
            (folder / name).unlink(missing_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
    _write_handout(assignment, folder / "handout.md")
    _write_starter(assignment, folder / "starter.py")
    if leaks := _leaks(assignment):
        raise InputError(" ".join(leaks))
    return folder


def staleness_warnings(assignment: Assignment) -> list[str]:
    folder = assignment.folder / FOLDER
    if assignment.path.name != FILE_NAME or not (folder / FILE_NAME).exists():
        return []
    files = practice_copy(assignment)
    if files and all(_words(folder / name) == content.split() for name, content in files.items()):
        return _leaks(assignment)
    update = f"judge new {shlex.quote(str(assignment.folder))} --update"
    return [f"{folder} has other tests or rules than the assignment now has. Run: {update}"]


def refuse_to_hand_out(assignment: Assignment, output: Path) -> None:
    if output.resolve().is_relative_to((assignment.folder / FOLDER).resolve()):
        raise InputError(f"{output} would hold secrets, and students get all of {FOLDER}/")


def _copied_before(folder: Path) -> set[str]:
    """A dataset that was visible then may be hidden now."""
    names = {FILE_NAME}
    with suppress(InputError):
        for table in read_document(folder / FILE_NAME).get("test", []):
            names |= {str(table.get(key)) for key in ("dataset", "test_file")}
    return {
        n for n in names if n == FILE_NAME or (n.startswith(f"{DATA_FOLDER}/") and ".." not in n)
    }


def _leaks(assignment: Assignment) -> list[str]:
    handed_out = [path for path in (assignment.folder / FOLDER).rglob("*") if path.is_file()]
    secrets = [file for path in assignment.secrets for file in (path, *path.rglob("*"))]
    return [
        f"{path} would give {secret.name} away to students; move it out of {FOLDER}/."
        for path in handed_out
        for secret in secrets
        if path.stat().st_size and filecmp.cmp(path, secret, shallow=False)
    ]


def _write_handout(assignment: Assignment, path: Path) -> None:
    from judge.course import scaffold

    contract = _START + scaffold.contract_text(assignment) + _END
    if not path.exists():
        write_atomically(path, scaffold.handout_text(assignment, contract))
        return
    before, start, rest = path.read_bytes().partition(_START.rstrip().encode())
    _, end, after = rest.partition(_END.encode())
    if start and end:
        write_atomically(path, before + contract.encode() + after)


def _write_starter(assignment: Assignment, path: Path) -> None:
    from judge.checking.criteria import CRITERIA
    from judge.course import scaffold

    untouched = [
        scaffold.starter_text(each).encode().split() for each in (*CRITERIA.values(), None)
    ]
    if not path.exists() or _words(path) in untouched:
        write_atomically(path, scaffold.starter_text(scaffold.criterion_of(assignment)))


def _words(path: Path) -> list[bytes] | None:
    """Git and editors change the ends of lines."""
    return path.read_bytes().split() if path.is_file() else None
