"""CSV that goes to a spreadsheet and back."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from judge.messages import Message
from judge.sheets.cells import readings
from judge.sheets.content import WORKBOOK_SIGNATURES, file_text
from judge.sheets.delimited import separator_of, split_text
from judge.sheets.size_limits import check_bytes
from judge.sheets.workbook import read_sheets
from judge.support.errors import InputError
from judge.support.terminal import plain

MAX_CSV_BYTES = 32 << 20

_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)\s*", re.ASCII)
# Where Excel's separator is the semicolon, it starts a new cell after each one, quoted or not.
_FORMULA = r"(?=[\s\"]*[=+\-@＝＋－＠])"
_UNGUARDED = re.compile(rf"(^|;){_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_FORMULA}")


class Verbatim(str):
    """A cell from the user's own file, which `csv_bytes` does not guard against being a formula."""


def csv_bytes(rows: Iterable[Iterable[object]], *, bom: bool = True) -> bytes:
    """Give CSV that Excel opens as UTF-8, with no cell that it would run. None is an empty cell.

    Control characters are spelt out.
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")


def read_csv(
    file: Path | bytes, *, padded: bool = False, verbatim: bool = False
) -> list[list[str]]:
    """Give the rows that are not blank, in any encoding and separator, or from a workbook.

    What `csv_bytes` wrote comes back as it was given; with `padded`, without the spaces that
    people type after a separator. With `verbatim`, each cell is a `Verbatim`, exactly as the file
    has it. Raises InputError.
    """
    name, data = _name(file), file if isinstance(file, bytes) else _read_bytes(file)
    check_bytes(name, len(data), MAX_CSV_BYTES)
    restore = Verbatim if verbatim else partial(_GUARDED.sub, r"\1")
    if data.startswith(WORKBOOK_SIGNATURES):
        sheets = (sheet.grid(name).rows for sheet in read_sheets(name, data) if sheet.is_visible)
        rows = next(filter(None, sheets), [])
    else:
        text, _guess = file_text(name, data)
        rows = split_text(name, text, csv_separator(text), padded=padded, strict=True).rows
    return [list(map(restore, row)) for row in rows]


def csv_separator(text: str) -> str:
    # Quoted cells hold whole paragraphs here, whose commas and lines would mislead the guess.
    guess = separator_of(re.sub('"[^"]*"', "x", text))
    # A name with a space and an empty cell, on one row, would pass for columns of spaces.
    return "\t" if guess == " " and "\t" in text else guess


def read_records(file: Path | bytes, required: Sequence[str]) -> list[dict[str, str]]:
    """Give each row under the header that has the `required` columns, which are in lower case.

    Keys are the headings in lower case, and cells are stripped. A title above the header is
    skipped, and an empty file has no records. Raises InputError.
    """
    rows = [[cell.strip() for cell in row] for row in read_csv(file, padded=True)]
    for number, row in enumerate(rows):
        header = [cell.lower() for cell in row]
        if set(required) <= set(header):
            return [_record(_name(file), header, cells) for cells in rows[number + 1 :]]
    if rows:
        raise InputError(Message("spreadsheet.no_header", file=_name(file), columns=required))
    return []


def parse_number(cell: str) -> float | None:
    """Read `7.5`, `7,5` or `1,000.00`; None if the cell is not a finite number.

    Where it could be either, a mark is a decimal mark, as the platforms take it.
    """
    found = readings(cell)
    number = found.get("," if "," in cell else ".", next(iter(found.values()), math.nan))
    return number if math.isfinite(number) else None


def _name(file: Path | bytes) -> str:
    return "CSV" if isinstance(file, bytes) else str(file)


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_CSV_BYTES + 1)
    except OSError as error:
        raise InputError(Message("download.unreadable", file=path, why=error.strerror)) from None


def _record(name: str, header: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    if any(cells[len(header) :]):
        raise InputError(Message("spreadsheet.long_row", file=name, start=cells[0][:40]))
    return dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))


def _guarded(cell: object) -> str:
    text = "" if cell is None else plain(str(cell))
    is_inert = text == "-" or isinstance(cell, float | Verbatim) or _NUMBER.fullmatch(text)
    return text if is_inert else _UNGUARDED.sub(r"\1'", text)
