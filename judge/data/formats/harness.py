"""The original's format: a line of types, then rows of that many attributes and a label."""

from collections.abc import Iterator, Sequence
from itertools import compress, count

import numpy as np

from judge.data.table import Column, Table
from judge.messages import Message
from judge.sheets.cells import is_gap, is_word, number, plain_number
from judge.sheets.grid import Grid, filled, locator, no_rows
from judge.sheets.size_limits import check_shape
from judge.support.errors import InputError


def read_harness(source: str, content: str | Grid, types: Sequence[int]) -> Table:
    """`content` is a text that opens with its type line, or the rows below one in any dialect."""
    if isinstance(content, str):
        table = _table_of_text(source, content, len(types) + 1)
    else:
        table = _table_of_rows(content, len(types) + 1)
    table.is_prepared = True
    for column, discrete in zip(table.columns, [*types, 1], strict=True):
        column.kind = "discrete" if discrete else "continuous"
        if discrete:
            _check_whole(table, column)
    return table


def split_cells(line: str) -> list[str]:
    """The original's cells: any run of commas and white space separates them."""
    return line.replace(",", " ").split()


def has_signed_label(row: Sequence[str], width: int) -> bool:
    return len(row) >= width and _label_of(row[width - 1]) in (-1, 1)


def _table_of_text(source: str, text: str, width: int) -> Table:
    lines = text.replace(",", " ").split("\n")
    body = lines[next(_written(lines)) :]
    check_shape(source, len(body) - body.count(""), width)
    if columns := _clean_columns(body, width):
        # Numbering the lines takes time, and only an error needs it.
        return Table(source, columns, lambda row: locator(source, list(_written(lines)))(row + 1))
    rows = [row for row in map(split_cells, body) if row]
    return _table_of_rows(Grid(source, rows, list(_written(lines))[1:]), width)


def _table_of_rows(grid: Grid, width: int) -> Table:
    if not (end := len(grid.rows)):
        raise no_rows(grid.source)
    while end and _is_closing(grid.rows[end - 1], width):
        end -= 1
    rows, notes = grid.rows[:end], []
    labelled = [row for row in rows if len(row) >= width]
    if labelled and all(has_signed_label(row, width) for row in labelled):
        notes += grid.skipped(range(end, len(grid.rows)), "data.skipped_closing")
        if longer := [index for index, row in enumerate(rows) if filled(row[width:])]:
            place = grid.locate(longer[0])
            notes.append(
                Message("data.cells_after_label", label=width, count=len(longer), place=place)
            )
        for row in labelled:
            row[width - 1 :] = ["1" if _label_of(row[width - 1]) == 1 else "-1"]
    else:
        rows = grid.rows
    _check_lengths(grid, rows, width)
    cells = zip(*(row[:width] for row in rows), strict=True)
    return Table.of(grid, [Column(at, "", texts) for at, texts in enumerate(cells, 1)], notes)


def _written(lines: list[str]) -> Iterator[int]:
    """The numbers of the lines that are not blank."""
    return compress(count(1), map(str.strip, lines))


def _clean_columns(lines: list[str], width: int) -> list[Column] | None:
    """The columns, if every row is `width` numbers. numpy rounds them as C++ does."""
    try:
        cells = np.loadtxt(lines, comments=None, ndmin=2)
    except ValueError:
        return None
    if cells.shape[1] != width or not np.isfinite(cells).all():
        return None
    return [Column(number, "", column) for number, column in enumerate(cells.T, 1)]


def _is_closing(row: list[str], width: int) -> bool:
    is_damaged_row = len(row) == width and has_signed_label(row, width)
    return is_word(row[0]) and row[0] not in "+-." and not is_damaged_row


def _check_lengths(grid: Grid, rows: list[list[str]], width: int) -> None:
    for index, row in enumerate(rows):
        if len(row) < width or filled(row[width:]):
            words = (at for at, cell in enumerate(row) if is_word(cell))
            fault = next(words, min(len(row), width))
            raise InputError(
                Message(
                    "data.harness_row_length",
                    place=grid.locate(index),
                    column=fault + 1,
                    count=len(row),
                    width=width,
                )
            )


def _check_whole(table: Table, column: Column) -> None:
    """A discrete column holds whole numbers or else words, never a stray one of the other."""
    problem = Message("data.not_whole")
    if isinstance(column.cells, np.ndarray):
        if (wrong := np.flatnonzero(column.cells % 1)).size:
            raise table.cell_error(column, int(wrong[0]), problem)
        return
    values = {text: number(text) for text in dict.fromkeys(column.cells) if not is_gap(text)}
    if any(plain_number(text) is not None for text in values):
        for text, value in values.items():
            if value is None or not value.is_integer():
                raise table.cell_error(column, text, problem)


def _label_of(cell: str) -> float | None:
    """A label's number. The original stops reading it at a `;`, a comment or a Ctrl-Z."""
    for stop in ";#%\x1a":
        cell = cell.partition(stop)[0]
    return plain_number(cell.partition("//")[0])
