"""A platform's grade sheet, in terms that are the same for every platform."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from judge.course.gradebook.moodle_status import Status
from judge.course.students import Cells, Platform, Student
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.terminal import printable

Table = Sequence[Sequence[str]]


@dataclass(frozen=True)
class SheetRow:
    student: Student
    cells: Sequence[str]
    fixed: Message | None = None
    """Why the grade must stay as it is."""
    status: Status | None = None
    may_be_locked: bool = False
    """Moodle would skip the grade but take the comment, so the comment stays as it is."""


@dataclass(frozen=True, kw_only=True)
class Sheet:
    platform: Platform
    heading_rows: Table
    """The header, and whatever else an import needs above the students."""
    rows: Sequence[SheetRow]
    needed_columns: Sequence[int]
    """An import would write any other column back, and so undo later changes to it."""
    grade_column: int
    maximum: float | None
    comment_column: int | None = None
    modified_column: int | None = None
    takes_bom: bool = True
    notes: Sequence[Message] = ()


def heading(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def cells_of(header: Sequence[str], row: Sequence[str], columns: Sequence[int]) -> Cells:
    return tuple(
        (printable(header[each].strip()), printable(row[each].strip())) for each in columns
    )


def as_table(rows: Table) -> list[list[str]]:
    """Give every row the width of the first, as the importers require."""
    header = [cell.strip() for cell in rows[0]]
    width = max(column for column, cell in enumerate(header, 1) if cell)
    for row in rows:
        if any(cell.strip() for cell in row[width:]):
            raise InputError(Message("gradebook.long_row", start=row[0][:40]))
    return [[*row[:width], *[""] * (width - len(row))] for row in (header, *rows[1:])]
