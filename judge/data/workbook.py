"""Excel's xlsx workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl

from judge.data.cells import listing, quote, text_of
from judge.data.limits import check_bytes, check_shape
from judge.data.options import Selector
from judge.data.table import Grid, filled, no_rows
from judge.support.errors import InputError

_ROWS_OF_A_TABLE = 3
_SAMPLE_ROWS = 50


def read_workbook(source: str, data: bytes, wanted: Selector | None) -> Grid:
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        check_bytes(f"{source}, unpacked,", unpacked)
        # openpyxl warns of every style and extension that it drops.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = _choose(source, book.worksheets, wanted)
            name = source if len(book.worksheets) == 1 else f"{source}, sheet {quote(sheet.title)}"
            return _grid(name, sheet)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in any of zip, XML and openpyxl's ways.
        raise InputError(
            f"{source} is a zip archive but no readable xlsx workbook. "
            "Unpack it, or save the table as xlsx or CSV."
        ) from error


def _choose(source: str, sheets: list[Any], wanted: Selector | None) -> Any:
    titles = [sheet.title for sheet in sheets]
    if wanted is not None:
        choices = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        choices |= {sheet.title.casefold(): sheet for sheet in sheets}
        if str(wanted).casefold() not in choices:
            raise InputError(
                f"--sheet: {source} has no sheet {quote(str(wanted))}, only {listing(titles)}."
            )
        return choices[str(wanted).casefold()]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    tables = [sheet for sheet in visible if _holds_table(sheet)]
    if len(tables) > 1:
        raise InputError(
            f"{source} has tables on the sheets {listing([sheet.title for sheet in tables])}. "
            "Choose one with --sheet."
        )
    return (tables or visible)[0]


def _holds_table(sheet: Any) -> bool:
    rows = islice(_rows(sheet), _SAMPLE_ROWS)
    return sum(len(filled(row)) > 1 for _, row in rows) >= _ROWS_OF_A_TABLE


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, up to its last cell, with its number."""
    sheet.reset_dimensions()  # Some programs declare a size that would cut rows off.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        row = [text_of(value) for value in values]
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield number, row


def _grid(source: str, sheet: Any) -> Grid:
    rows, numbers, width = [], [], 0
    for number, row in _rows(sheet):
        rows.append(row)
        numbers.append(number)
        width = max(width, len(row))
        check_shape(source, len(rows) - 1, width)
    if not rows:
        raise no_rows(source)
    return Grid(source, [row + [""] * (width - len(row)) for row in rows], numbers, unit="row")
