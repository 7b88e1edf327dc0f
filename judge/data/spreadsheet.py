"""CSV that goes to a spreadsheet and back."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.data.cells import readings
from judge.data.delimited import read_grid
from judge.data.text import decode
from judge.support.errors import InputError

MAX_CSV_BYTES = 32 << 20

# What Excel saves as CSV or as Unicode text, by the language of the system.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs", *(f"cp{n}" for n in range(1250, 1259))),
)
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)\s*", re.ASCII)
# Where Excel's separator is the semicolon, it starts a new cell after each one, quoted or not.
_FORMULA = r"(?=[\s\"]*[=+\-@＝＋－＠])"
_UNGUARDED = re.compile(rf"(^|;){_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_FORMULA}")


def csv_bytes(rows: Iterable[Iterable[object]], *, bom: bool = True) -> bytes:
    """Give CSV that Excel opens as UTF-8, with no cell that it would run. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8", "backslashreplace")


def read_csv(path: Path, *, padded: bool = False) -> list[list[str]]:
    """Give the rows that are not blank, in whatever encoding and separator they were saved.

    What `csv_bytes` wrote comes back as it was given; with `padded`, without the spaces that
    people type after a separator. Raises InputError.
    """
    text = _read_text(path)
    if not re.search(r"\w", text):
        return []
    # Quoted cells hold whole paragraphs here, whose commas and lines would mislead the guess.
    separator = read_grid(str(path), re.sub('"[^"]*"', "x", text), None).separator or ","
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=padded, strict=True
    )
    try:
        return [
            [_GUARDED.sub(r"\1", cell) for cell in row] for row in reader if "".join(row).strip()
        ]
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: a quote is misplaced ({error})"
        ) from None


def read_records(path: Path, required: Sequence[str]) -> list[dict[str, str]]:
    """Give each row under the header that has the `required` columns, which are in lower case.

    Keys are the headings in lower case, and cells are stripped. A title above the header is
    skipped, and an empty file has no records. Raises InputError.
    """
    rows = [[cell.strip() for cell in row] for row in read_csv(path, padded=True)]
    for number, row in enumerate(rows):
        header = [cell.lower() for cell in row]
        if set(required) <= set(header):
            return [_record(path, header, cells) for cells in rows[number + 1 :]]
    if rows:
        raise InputError(f"{path} needs a header with the columns {', '.join(required)}")
    return []


def parse_number(cell: str) -> float | None:
    """Read `7.5`, `7,5` or `1,000.00`; None if the cell is not a finite number.

    Where it could be either, a mark is a decimal mark, as the platforms take it.
    """
    found = readings(cell)
    number = found.get("," if "," in cell else ".", next(iter(found.values()), math.nan))
    return number if math.isfinite(number) else None


def _read_text(path: Path) -> str:
    import chardet

    try:
        with path.open("rb") as file:
            data = file.read(MAX_CSV_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_CSV_BYTES:
        raise InputError(f"{path} is larger than {MAX_CSV_BYTES >> 20} MiB")
    guess = chardet.detect(
        data, max_bytes=MAX_CSV_BYTES, include_encodings=_ENCODINGS, no_match_encoding="cp1252"
    )
    try:
        return decode(str(path), data, guess["encoding"])[0]
    except InputError:
        raise InputError(f"{path} is not CSV text; save it as CSV UTF-8") from None


def _record(path: Path, header: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    if any(cells[len(header) :]):
        raise InputError(
            f"{path}: the row that starts {cells[0][:40]!r} has more cells than the header;"
            " put quotes around a cell that holds a comma"
        )
    return dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))


def _guarded(cell: object) -> str:
    text = "" if cell is None else str(cell).replace("\0", "")
    is_inert = text == "-" or isinstance(cell, float) or _NUMBER.fullmatch(text)
    return text if is_inert else _UNGUARDED.sub(r"\1'", text)
