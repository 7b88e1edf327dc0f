"""Refusing what is too large, before the work of reading it."""

from judge.messages import Message
from judge.support.errors import InputError

MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 30_000_000
MAX_FILE_BYTES = 512 << 20
MAX_LINE_BYTES = 1 << 20


def check_bytes(source: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(Message("sheets.too_large", source=source, limit=limit >> 20))


def check_lines(source: str, data: bytes) -> None:
    for end in range(MAX_LINE_BYTES, len(data), MAX_LINE_BYTES):
        if all(data.find(mark, end - MAX_LINE_BYTES, end + 1) < 0 for mark in b"\n\r"):
            raise InputError(Message("sheets.long_line", source=source, limit=MAX_LINE_BYTES >> 20))
    # Empty lines are no rows, but they take memory too, so each counts as half of one.
    check_shape(source, max(data.count(mark) for mark in b"\n\r") // 2 - 1, 1)


def check_shape(source: str, rows: int, columns: int) -> None:
    for count, limit, id in (
        (rows, MAX_ROWS, "sheets.too_many_rows"),
        (columns, MAX_COLUMNS, "sheets.too_many_columns"),
        (rows * columns, MAX_CELLS, "sheets.too_many_cells"),
    ):
        if count > limit:
            raise InputError(Message(id, source=source, limit=limit))
