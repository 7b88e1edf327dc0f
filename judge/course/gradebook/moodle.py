"""Moodle's grading worksheet, in any language.

The headings are translated, but their order is fixed: Identifier, [Full name, identity fields],
Status, [Group, Marker], Grade, Maximum grade or Scale, [Workflow state], Grade can be changed,
[Last modified (submission), Online text], Last modified (grade), [Feedback comments].
"""

import html
import re
from collections.abc import Sequence

from judge.course.gradebook.sheet import Line, Rows, Sheet, as_table, heading, rows_by_id
from judge.data.spreadsheet import parse_number
from judge.support.errors import InputError

COMMENT_LEAD = "Automatic grading: "

_IDENTIFIER = re.compile(r"\s*[^\d\s][^\d]*(\d+)\s*")
_BRACKETED = re.compile(r"[(（]\s*(.+?)\s*[)）]")
_SIGNS = re.compile(r"(?<=;)[ =+@-]*[=+@-]")
_IDENTITY_HEADINGS = frozenset({"email address", "id number", "username"})
_LATE = re.compile(r"\b(late|zu spät|en retard|tarde|in ritardo|te laat)\b", re.IGNORECASE)
_NO = frozenset({"no", "nein", "non", "não", "nee", "нет", "否", "いいえ"})


def read(rows: Rows) -> Sheet | None:
    """Lay out the sheet; None if it is not Moodle's."""
    start = next((number for number in range(len(rows)) if _is_header(rows, number)), None)
    if start is None:
        return None
    table = as_table(rows[start:])
    headings = [heading(cell) for cell in table[0]]
    modified = max(column for column, cell in enumerate(headings) if _BRACKETED.search(cell))
    grade = _grade_column(table, headings, modified)
    maximum = _maximum(table, headings, grade)
    if "identifier" in headings:
        comment = headings.index("feedback comments") if "feedback comments" in headings else None
    else:
        comment = modified + 1 if modified + 1 < len(headings) else None
    return Sheet("moodle", table, _lines(table, headings, grade), grade, maximum, comment)


def with_comment(cell: str, comment: str) -> str:
    """Put our comment after the teacher's, in place of any earlier one of ours. It is HTML."""
    teachers = cell.partition(COMMENT_LEAD)[0].strip().removesuffix("<br>")
    if not comment:
        return teachers if COMMENT_LEAD in cell else cell
    # As entities, the signs in `<=` or `<-` give the guard against formulas nothing to change.
    escaped = _SIGNS.sub(
        lambda signs: "".join(f"&#{ord(sign)};" for sign in signs[0]),
        html.escape(comment, quote=False),
    )
    ours = COMMENT_LEAD + "<br>".join(escaped.splitlines())
    return f"{teachers}<br>{ours}" if teachers else ours


def _is_header(rows: Rows, number: int) -> bool:
    header = [heading(cell) for cell in rows[number]]
    has_dates = any(map(_BRACKETED.search, header[2:]))
    if "identifier" in header and "grade" in header and not has_dates:
        raise InputError(
            "Moodle cannot import a worksheet without its Last modified (grade) column"
        )
    below = rows[number + 1 : number + 2]
    identified = "identifier" in header or any(_IDENTIFIER.fullmatch(row[0]) for row in below)
    return has_dates and identified and not _IDENTIFIER.fullmatch(rows[number][0])


def _grade_column(table: Rows, headings: Sequence[str], modified: int) -> int:
    """Find it by the word in `Last modified (grade)` or else as the one before the maximum."""
    for word in ("grade", *_BRACKETED.findall(headings[modified])):
        if word in headings:
            return headings.index(word)
    for column in range(modified - 1, 1, -1):
        is_grades = all(
            not row[column - 1].strip() or parse_number(row[column - 1]) is not None
            for row in table[1:]
        )
        if is_grades and _constant(table, column):
            return column - 1
    raise InputError(
        "cannot tell which column takes the grade; is the assignment graded in points?"
    )


def _maximum(table: Rows, headings: Sequence[str], grade: int) -> float | None:
    column = headings.index("maximum grade") if "maximum grade" in headings else grade + 1
    cells = [cell for row in table[1:] for cell in row[column : column + 1]]
    if "scale" in headings or any("\n" in cell.strip() for cell in cells):
        raise InputError("the assignment is graded on a scale; set its grade type to points")
    maximum = _constant(table, column) if column < len(headings) else None
    if maximum is None and ("maximum grade" in headings or any(map(parse_number, cells))) and cells:
        raise InputError(f"the column {table[0][column]!r} must hold the same number on every row")
    return maximum


def _constant(table: Rows, column: int) -> float | None:
    numbers = {parse_number(row[column]) for row in table[1:] if row[column].strip()}
    return numbers.pop() if len(numbers) == 1 else None


def _lines(table: Rows, headings: Sequence[str], grade: int) -> list[Line]:
    first = headings.index("identifier") if "identifier" in headings else 0
    # Under blind marking, only the status stands between the identifier and the grade.
    unnamed = "identifier" in headings or grade < 3
    name = headings.index("full name") if "full name" in headings else first if unnamed else 1
    ids = {
        number: found[1]
        for number, row in enumerate(table)
        if number and (found := _IDENTIFIER.fullmatch(row[first]))
    }
    identity = [
        column
        for column, cell in enumerate(headings)
        if (column < grade or cell in _IDENTITY_HEADINGS) and column not in (first, name)
    ]
    lines = []
    for numbers in rows_by_id(ids):
        row = table[numbers[0]]
        about = tuple(row[column] for column in identity)
        locked = any(heading(cell) in _NO for cell in row[grade + 1 : grade + 4])
        frozen = "has a grade that Moodle has locked" if locked else ""
        late = any(" - " in cell and _LATE.search(cell) for cell in about)
        lines.append(Line(numbers, ids[numbers[0]], row[name].strip(), about, frozen, late))
    return lines
