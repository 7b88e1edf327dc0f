"""Canvas's gradebook export."""

import re
from collections.abc import Sequence

from judge.course.gradebook.sheet import Line, Rows, Sheet, as_table, heading, rows_by_id
from judge.data.spreadsheet import parse_number
from judge.support.errors import InputError

_NAME_HEADINGS = (["student"], ["student name"], ["lastname", "firstname"])
_ALIAS_HEADINGS = ("id", "sis user id", "sis login id", "integration id")
_POINTS_POSSIBLE = "Points Possible"
_ASSIGNMENT_ID = re.compile(r" \(\d+\)$")
# The importer takes a column with such words anywhere in its title for a total, and skips it.
_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
_TITLES_LISTED = 8


def read(rows: Rows, title: str, max_points: float) -> Sheet | None:
    """Lay out the sheet for the assignment of this title; None if it is not Canvas's."""
    start = next((number for number, row in enumerate(rows) if _id_column(row)), None)
    if start is None:
        return None
    table = as_table(rows[start:])
    headings = [heading(cell) for cell in table[0]]
    if "section" not in headings:
        raise InputError("Canvas cannot import a gradebook that lacks its Section column")
    notes: tuple[str, ...] = ()
    column = _assignment_column(table[0], title, first=headings.index("section") + 1)
    if column is None:
        notes = (_new_column_note(table[0], title),)
        column = _add_column(table, title, max_points)
    stated = next((row[column].strip() for row in table if _is_points_row(row)), "")
    if _TOTAL.search(table[0][column]) or (stated and parse_number(stated) is None):
        raise InputError(
            f"Canvas does not import grades into a column such as {table[0][column]!r}"
        )
    return Sheet(
        "canvas",
        table,
        _lines(table, column),
        column,
        parse_number(stated),
        takes_bom=headings[0] != "lastname",  # The importer compares that heading exactly.
        notes=notes,
    )


def _id_column(row: Sequence[str]) -> int:
    """Give the ID's place, which follows the name; 0 if this row is not the header."""
    headings = [heading(cell) for cell in row[:3]]
    starts = (names for names in _NAME_HEADINGS if headings[: len(names) + 1] == [*names, "id"])
    return len(next(starts, []))


def _is_points_row(row: Sequence[str]) -> bool:
    return heading(row[0]) == heading(_POINTS_POSSIBLE)


def _assignment_column(header: Sequence[str], title: str, first: int) -> int | None:
    found = [
        column
        for column in range(first, len(header))
        if heading(title)
        in (heading(header[column]), _ASSIGNMENT_ID.sub("", heading(header[column])))
    ]
    if len(found) > 1:
        titles = " and ".join(repr(header[column]) for column in found)
        raise InputError(f"the columns {titles} both fit; give the whole title, with its number")
    return found[0] if found else None


def _new_column_note(header: Sequence[str], title: str) -> str:
    note = (
        f"No column is titled {title!r}, so one was added; Canvas will ask which assignment it is."
    )
    titles = [cell for cell in header if _ASSIGNMENT_ID.search(cell)]
    return f"{note} The last ones are: {', '.join(titles[-_TITLES_LISTED:])}." if titles else note


def _add_column(table: list[list[str]], title: str, max_points: float) -> int:
    if not any(map(_is_points_row, table)):
        table.insert(1, [_POINTS_POSSIBLE, *[""] * (len(table[0]) - 1)])
    for row in table:
        row.append(str(max_points).removesuffix(".0") if _is_points_row(row) else "")
    table[0][-1] = title
    return len(table[0]) - 1


def _lines(table: Rows, grade_column: int) -> list[Line]:
    id_column = _id_column(table[0])
    aliases = [column for column, cell in enumerate(table[0]) if heading(cell) in _ALIAS_HEADINGS]
    ids = {
        number: row[id_column].strip().removesuffix(".0")
        for number, row in enumerate(table)
        if number and any(row[column].strip() for column in aliases) and not _is_points_row(row)
    }
    lines = []
    for numbers in rows_by_id(ids):
        row = table[numbers[0]]
        name = ", ".join(cell.strip() for cell in row[:id_column])
        frozen = "is excused" if heading(row[grade_column]) in ("ex", "excused") else ""
        known_as = tuple(row[column] for column in aliases)
        lines.append(Line(numbers, ids[numbers[0]], name, known_as, frozen))
    return lines
