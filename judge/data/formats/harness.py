"""The original's format: a line of types, then rows of that many attributes and a label."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, islice

import numpy as np

from judge.data.table import Column, Table
from judge.messages import Message
from judge.sheets.cells import is_gap, is_word, number, plain_number
from judge.sheets.grid import Grid, filled, locator, no_rows, opening_lines, usual
from judge.sheets.size_limits import check_shape
from judge.support.errors import InputError

_SAMPLE_LINES = 12


def read_harness(source: str, text: str) -> Table | None:
    """The table, or None if the text does not follow the original's grammar."""
    if not (sample := list(islice(filter(_split, opening_lines(text)), _SAMPLE_LINES))):
        raise no_rows(source)
    if not (types := _types_in_text(sample)):
        return None
    lines = text.replace(",", " ").split("\n")
    body = lines[next(_written(lines)) :]
    check_shape(source, len(body) - body.count(""), len(types) + 1)
    if (columns := _clean_columns(body, len(types) + 1)) is None:
        rows = [row for row in map(_split, body) if row]
        return table_below_types(Grid(source, rows, list(_written(lines))[1:]), types)
    # Numbering the lines takes time, and only an error needs it.
    table = Table(source, columns, lambda row: locator(source, list(_written(lines)))(row + 1))
    return _typed(table, types)


def table_below_types(grid: Grid, types: Sequence[int]) -> Table:
    """The table of the rows below a type line, in a text file or a sheet."""
    width, end = len(types) + 1, len(grid.rows)
    while end and _is_closing(grid.rows[end - 1], len(types)):
        end -= 1
    if not grid.rows:
        raise no_rows(grid.source)
    rows, notes = grid.rows[:end], []
    labelled = [row for row in rows if len(row) >= width]
    if labelled and all(_has_signed_label(row, len(types)) for row in labelled):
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
    columns = [Column(number, "", texts) for number, texts in enumerate(cells, 1)]
    return _typed(Table.of(grid, columns, notes), types)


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


def _is_closing(row: list[str], attributes: int) -> bool:
    is_damaged_row = len(row) == attributes + 1 and _has_signed_label(row, attributes)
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


def _typed(table: Table, types: Sequence[int]) -> Table:
    table.is_prepared = True
    for column, discrete in zip(table.columns, [*types, 1], strict=True):
        column.kind = "discrete" if discrete else "continuous"
        if discrete:
            _check_whole(table, column)
    return table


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


def _split(line: str) -> list[str]:
    """The original's cells: any run of commas and white space separates them."""
    return line.replace(",", " ").split()


def _label_of(cell: str) -> float | None:
    """A label's number. The original stops reading it at a `;`, a comment or a Ctrl-Z."""
    for stop in ";#%\x1a":
        cell = cell.partition(stop)[0]
    return plain_number(cell.partition("//")[0])


def _has_signed_label(row: Sequence[str], attributes: int) -> bool:
    return len(row) > attributes and _label_of(row[attributes]) in (-1, 1)


def _types_in_text(lines: Sequence[str]) -> list[int]:
    """The types, if a file that opens with these lines follows the original's grammar."""
    first, *rows = map(_split, lines)
    types = _leading_types(first)
    if not types or not rows or _is_another_dialect(first[: len(types)], rows[0][: len(types)]):
        return []
    width = usual([len(row) for row in rows])
    signed = 2 * sum(_has_signed_label(row, len(types)) for row in rows) >= len(rows)
    if all(plain_number(cell) in (0, 1) for cell in first):
        return types if width > len(types) and (signed or not _same_length(lines)) else []
    is_as_long = len(first) == width or _same_length(lines)
    if is_as_long and (not any(map(is_word, first)) or any(map(is_word, rows[0]))):
        return []  # A row of data such as 0.5,1,yes only happens to start with an integer.
    numbered = width == len(types) + 1 and all(plain_number(row[-1]) is not None for row in rows)
    # Without labels of ±1, "0,1,class" is more likely a header, and "1 January" a title.
    return types if signed or (numbered and len(types) > 2) else []


def types_in_row(row: Sequence[str], width: int) -> list[int]:
    """The types, if this row of a spreadsheet or of a file in another dialect is a type line."""
    cells = filled(row)
    is_shorter = len(cells) < width and cells == list(row[: len(cells)])
    is_types = is_shorter and all(plain_number(cell) in (0, 1) for cell in cells)
    return _leading_types(cells) if is_types else []


def _leading_types(cells: Sequence[str]) -> list[int]:
    types = []
    for cell in cells:
        value = plain_number(cell)
        if value is None or not value.is_integer():
            if match := re.match(r"[+-]?[0-9]+", cell):
                types.append(float(match[0]))
            break
        types.append(value)
    return list(map(int, types)) if set(types) <= {0, 1} else []


def _is_another_dialect(types: Sequence[str], cells: Sequence[str]) -> bool:
    return ";" in "".join(types).rstrip(";") or any(mark in "".join(cells) for mark in ';"|')


def _same_length(lines: Sequence[str]) -> bool:
    """Whether only an empty cell, or the rows' decimal commas, made the first line look short."""
    separator = next((mark for mark in ",\t" if mark in lines[0]), None)
    first, *rows = (line.rstrip(", \t").split(separator) for line in lines)
    return len(first) > 1 and len(first) == usual([len(row) for row in rows])
