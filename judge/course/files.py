"""Writing files whole, and CSV that goes to a spreadsheet and back."""

import csv
import io
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.errors import InputError

MAX_CSV_BYTES = 32 << 20

_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)\s*", re.ASCII)
# Where Excel's separator is the semicolon, it starts a new cell after each one, quoted or not.
_FORMULA = r"(?=[\s\"]*[=+\-@＝＋－＠])"
_UNGUARDED = re.compile(rf"(^|;){_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_FORMULA}")


def write_atomically(path: Path, data: bytes | str) -> None:
    """Leave either the old file or the whole new one, however we are stopped. Text is UTF-8.

    Missing folders are made. Raises InputError if the file cannot be written.
    """
    if isinstance(data, str):
        data = data.encode(errors="backslashreplace")
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)
                file.write(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = " (is it open in another program?)" if os.name == "nt" else ""
        raise InputError(f"cannot write {path}: {error.strerror}{hint}") from None


def csv_bytes(rows: Iterable[Iterable[object]], *, bom: bool = True) -> bytes:
    """Give CSV that Excel opens as UTF-8, with no cell that it would run. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8", "backslashreplace")


def read_csv(path: Path) -> list[list[str]]:
    """Give the rows that are not blank, in whatever encoding and separator they were saved.

    What `csv_bytes` wrote comes back as it was given. Raises InputError.
    """
    import chardet

    try:
        with path.open("rb") as file:
            data = file.read(MAX_CSV_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_CSV_BYTES:
        raise InputError(f"{path} is larger than {MAX_CSV_BYTES >> 20} MiB")
    text = data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace")
    separator = max(
        ",;\t",
        key=next((line for line in text.splitlines() if re.search(r"\w\W*[,;\t]", line)), "").count,
    )
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except csv.Error as error:
        raise InputError(f"{path} is not CSV; is a quote left open? ({error})") from None
    return [[_GUARDED.sub(r"\1", cell) for cell in row] for row in rows if "".join(row).strip()]


def read_records(path: Path, required: Sequence[str]) -> list[dict[str, str]]:
    """Give each row under the header that has the `required` columns, which are in lower case.

    Keys are the headings in lower case, and cells are stripped. A title above the header is
    skipped, and an empty file has no records. Raises InputError.
    """
    rows = [[cell.strip() for cell in row] for row in read_csv(path)]
    for number, row in enumerate(rows):
        header = [cell.lower() for cell in row]
        if set(required) <= set(header):
            return [_record(path, header, cells) for cells in rows[number + 1 :]]
    if rows:
        raise InputError(f"{path} needs a header with the columns {', '.join(required)}")
    return []


def parse_number(cell: str) -> float | None:
    """Read `7.5` or `7,5`; None if the cell is not a plain number."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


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
