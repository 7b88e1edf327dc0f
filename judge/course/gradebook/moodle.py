"""Moodle's grading worksheet, in any language."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from judge.course.enrolment import RosterRow
from judge.course.gradebook.moodle_columns import BRACKETED, WorksheetColumns
from judge.course.gradebook.moodle_dates import read_date
from judge.course.gradebook.sheet import Sheet, SheetRow, Table, as_table, cells_of, heading
from judge.course.students import fold, listed_names, platform_student
from judge.messages import Message
from judge.sheets.spreadsheet import parse_number
from judge.support.errors import InputError
from judge.support.terminal import printable

_COMMENT_LEAD = "Automatic grading: "
_OUR_COMMENT = re.compile(_COMMENT_LEAD + r"[^<\r\n]*")
_IDENTIFIER = re.compile(r"\s*[^\d\s][^\d]*(\d+)\s*")
_SIGNS = re.compile(r'(?<=;)[\s"=+@＝＋－＠-]*[=+@＝＋－＠-]')
DEFAULT_GROUP_NAMES = (
    *("Default group", "Standard-Gruppe", "Standardgrupp", "Standaard groep", "Groupe par défaut"),
    *("Grupo por defecto", "Grupo predeterminado", "Grupo predefinido", "Grupo padrão"),
    *("Gruppo di default", "Grup per omissió", "Grup bawaan", "Varsayılan grup"),
    *("Privzeta skupina", "Nhóm mặc định", "Группа по умолчанию"),
    *("默认小组", "默认分组", "預設群組", "デフォルトグループ"),
)
"""What Moodle calls those who are in no group. Nothing else sets them apart in a worksheet."""


def read(rows: Table) -> Sheet | None:
    """Lay out the sheet; None if it is not Moodle's."""
    if not (table := _table(rows)):
        return None
    columns = WorksheetColumns(table[0], table[1:])
    if columns.grade is None:
        raise InputError(Message("gradebook.no_grade_column"))
    found = _rows(table, columns)
    notes = [] if columns.status is not None else [Message("gradebook.no_status")]
    if names := [row.student.name for row in found if row.may_be_locked]:
        notes.append(Message("gradebook.may_be_locked", names=listed_names(names)))
    needed = {columns.identifier, columns.name, columns.grade, columns.modified, columns.comment}
    return Sheet(
        platform="moodle",
        heading_rows=table[:1],
        rows=found,
        needed_columns=[column for column in range(len(table[0])) if column in needed],
        grade_column=columns.grade,
        maximum=_maximum(table[0], columns),
        comment_column=columns.comment,
        modified_column=columns.modified,
        notes=notes,
    )


def roster(rows: Table) -> list[RosterRow]:
    """The students of a worksheet. Each assignment numbers them afresh, so names must find them."""
    table = _table(rows)
    headings = [heading(cell) for cell in table[0]] if table else []
    if sum(bool(BRACKETED.search(cell)) for cell in headings) < 2 and "identifier" not in headings:
        return []
    columns = WorksheetColumns(table[0], table[1:])
    given = frozenset({"name"} if columns.group is None else {"name", "group"})
    found, no_group = [], _default_group(columns)
    for row in _rows(table, columns):
        kept = [column for column, cell in enumerate(row.cells) if cell in row.student.aliases]
        number, cells = row.student.platform_id or "", cells_of(table[0], row.cells, kept)
        student = replace(row.student, id=number, platform=None, platform_id=None, cells=cells)
        if student.group == no_group:
            student = replace(student, group=None)
        found.append(RosterRow(student, given, id_is_passing=True))
    return found


def for_import(modified: str) -> str:
    """Moodle reads only English dates and numbers here, and skips a regrade with any other date."""
    date = read_date(modified)
    return f"{date:%Y-%m-%d %H:%M}" if date else modified


def with_comment(cell: str, comment: str) -> str:
    """Put ours in place of our earlier comment, or else after the teacher's. The cell is HTML."""
    # As entities, signs after a semicolon cannot start a formula in a spreadsheet.
    escaped = _SIGNS.sub(
        lambda signs: "".join(f"&#{ord(sign)};" for sign in signs[0]),
        html.escape(" ".join(comment.split()), quote=False),
    )
    ours = escaped and _COMMENT_LEAD + escaped
    if earlier := _OUR_COMMENT.search(cell):
        return cell[: earlier.start()] + ours + cell[earlier.end() :]
    return f"{cell}<br>{ours}" if ours and cell.strip() else ours or cell


def _table(rows: Table) -> Table:
    """The header and the students' rows."""
    for place, row in enumerate(rows):
        header = [heading(cell) for cell in row]
        below = rows[place + 1][0] if place + 1 < len(rows) else ""
        has_dates = any(map(BRACKETED.search, header[2:]))
        if {"identifier", "grade"} <= set(header) and "last modified (grade)" not in header:
            raise InputError(Message("gradebook.no_last_modified"))
        is_identified = "identifier" in header or _IDENTIFIER.fullmatch(below)
        if has_dates and is_identified and not _IDENTIFIER.fullmatch(row[0]):
            first, *others = as_table(rows[place:])
            column = header.index("identifier") if "identifier" in header else 0
            return [first, *(each for each in others if _IDENTIFIER.fullmatch(each[column]))]
    return []


def _maximum(header: Sequence[str], columns: WorksheetColumns) -> float | None:
    cells = columns.cells(columns.maximum) if header[columns.maximum :] else []
    if "scale" in columns.headings or any("\n" in cell for cell in cells):
        raise InputError(Message("gradebook.scale"))
    maximum = columns.constant(columns.maximum) if cells else None
    is_stated = "maximum grade" in columns.headings or any(map(parse_number, cells))
    if maximum is None and cells and is_stated:
        raise InputError(Message("gradebook.maximum_varies", column=header[columns.maximum]))
    return maximum


def _default_group(columns: WorksheetColumns) -> str | None:
    """Raises InputError if it cannot be told, or all who have no group would become one."""
    if columns.group is None:
        return None
    known, names = set(map(fold, DEFAULT_GROUP_NAMES)), set(columns.cells(columns.group))
    found = next((name for name in names if fold(name) in known), None)
    is_known_language = any(fold(columns.headings[columns.group]) in name for name in known)
    unnumbered = sorted(printable(name) for name in names if re.fullmatch(r"\D+", name))
    if unnumbered and not (found or is_known_language):
        raise InputError(Message("gradebook.which_default_group", names=unnumbered))
    return found


def _rows(table: Table, columns: WorksheetColumns) -> list[SheetRow]:
    uses = Counter(row[column] for row in table[1:] for column in columns.identity)
    can_change = columns.can_change
    answers = [heading(row[can_change]) if can_change else "" for row in table[1:]]
    # No word is known for yes or no in every language, but locked grades are usually the fewer.
    usual = Counter(answers).most_common(1)[0][0] if answers and "no" not in answers else None
    rows = []
    for cells, answer in zip(table[1:], answers, strict=True):
        number = _IDENTIFIER.findall(cells[columns.identifier])[0]
        group = "" if columns.group is None else printable(cells[columns.group].strip())
        student = replace(
            platform_student("moodle", number, cells[columns.name].strip()),
            aliases=tuple(cells[c] for c in columns.identity if uses[cells[c]] == 1),
            group=group or None,
        )
        fixed = Message("gradebook.locked") if answer == "no" else None
        status = None if columns.status is None else columns.status_in(cells, columns.status)
        rows.append(SheetRow(student, cells, fixed, status, usual not in (None, answer)))
    return rows
