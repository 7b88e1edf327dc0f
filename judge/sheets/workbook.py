"""Workbooks: xlsx, xls and ods."""

import io
import pickle
import subprocess
import sys
import zipfile
from typing import NamedTuple

from judge.messages import Message
from judge.sheets import workbook_process
from judge.sheets.cells import quote, quote_all, text_of
from judge.sheets.grid import Grid, filled
from judge.sheets.size_limits import check_bytes
from judge.support.errors import InputError, JudgeError
from judge.support.spelling import option

MAX_WORKBOOK_BYTES = 96 << 20
_ROWS_OF_A_TABLE = 3


class Worksheet(NamedTuple):
    name: str
    is_visible: bool
    rows_above: int
    rows: list[list[object]]

    def holds_table(self) -> bool:
        wide = (len(row) - row.count("") > 1 for row in self.rows)
        return self.is_visible and sum(wide) >= _ROWS_OF_A_TABLE

    def grid(self, source: str) -> Grid:
        rows = {
            number: texts
            for number, row in enumerate(self.rows, self.rows_above + 1)
            if filled(texts := [text_of(value) for value in row])
        }
        return Grid(source, list(rows.values()), list(rows), place="sheets.row")


def read_workbook(source: str, data: bytes, wanted: str | int | None) -> Grid:
    sheets = read_sheets(source, data)
    sheet = _choose(source, sheets, wanted)
    name = source if len(sheets) == 1 else f"{source}, sheet {quote(sheet.name)}"
    return sheet.grid(name)


def read_sheets(source: str, data: bytes) -> list[Worksheet]:
    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):  # An xls workbook is no zip.
        size = len(data)
    check_bytes(source, size, MAX_WORKBOOK_BYTES)
    program = [sys.executable, workbook_process.__file__]
    done = subprocess.run(program, input=data, capture_output=True)
    if done.returncode == workbook_process.NO_LIBRARY:
        raise JudgeError(Message("sheets.no_calamine", error=done.stderr.decode(errors="replace")))
    if done.returncode not in (0, workbook_process.UNREADABLE):
        raise InputError(
            Message("sheets.large_workbook", source=source, limit=workbook_process.MAX_CELLS)
        )
    if done.returncode or not (sheets := pickle.loads(done.stdout)):
        raise InputError(Message("sheets.unreadable_workbook", source=source))
    return [Worksheet(*sheet) for sheet in sheets]


def _choose(source: str, sheets: list[Worksheet], wanted: str | int | None) -> Worksheet:
    if wanted is not None:
        choices = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        choices |= {sheet.name.casefold(): sheet for sheet in sheets}
        if str(wanted).casefold() not in choices:
            names = quote_all([sheet.name for sheet in sheets])
            raise InputError(
                Message("sheets.no_sheet", source=source, name=quote(str(wanted)), names=names)
            )
        return choices[str(wanted).casefold()]
    tables = [sheet for sheet in sheets if sheet.holds_table()]
    if len(tables) > 1:
        names = quote_all([sheet.name for sheet in tables])
        raise InputError(
            Message("sheets.which_sheet", source=source, names=names, option=option("sheet"))
        )
    return (tables or [sheet for sheet in sheets if sheet.is_visible] or sheets)[0]
