"""The original's format: a line of types, then rows of that many attributes and a label."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from judge.data.cells import is_gap, is_word, number, plain_number
from judge.data.limits import check_shape
from judge.data.table import Column, Grid, Table, filled, no_rows
from judge.data.type_line import has_signed_label, label_of, split, types_in_text
from judge.support.errors import InputError
from judge.support.text import plural

_SAMPLE_LINES = 12


def read_text(source: str, text: str) -> Table | None:
    """The table, or None if the text does not follow the original's grammar."""
    opening = (match[0] for match in re.finditer(".+", text) if split(match[0]))
    if not (sample := list(islice(opening, _SAMPLE_LINES))):
        raise no_rows(source)
    if not (types := types_in_text(sample)):
        return None
    lines = text.replace(",", " ").split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if line and not line.isspace()]
    check_shape(source, len(numbers) - 1, len(types) + 1)
    grid = Grid(source, [], numbers[1:])
    body = lines[numbers[0] :]
    if (columns := _clean_columns(body, len(types) + 1)) is not None:
        return _typed(grid.table(columns, []), types)
    grid.rows = [row for row in map(split, body) if row]
    return read_grid(grid, types)


def read_grid(grid: Grid, types: Sequence[int]) -> Table:
    """The table of the rows below a type line."""
    width, end = len(types) + 1, len(grid.rows)
    while end and _is_closing(grid.rows[end - 1], len(types)):
        end -= 1
    if not grid.rows:
        raise no_rows(grid.source)
    rows, notes = grid.rows[:end], []
    labelled = [row for row in rows if len(row) >= width]
    if labelled and all(has_signed_label(row, len(types)) for row in labelled):
        notes += grid.skipped(range(end, len(grid.rows)), "a closing line that is not data")
        if longer := [index for index, row in enumerate(rows) if filled(row[width:])]:
            notes.append(
                f"Ignored the cells after the label, cell {width}, in "
                f"{plural(len(longer), 'row')} from {grid.locate(longer[0])}."
            )
        for row in labelled:
            row[width - 1 :] = ["1" if label_of(row[width - 1]) == 1 else "-1"]
    else:
        rows = grid.rows
    _check_lengths(grid, rows, width)
    cells = zip(*(row[:width] for row in rows), strict=True)
    columns = [Column(number, "", texts) for number, texts in enumerate(cells, 1)]
    return _typed(grid.table(columns, notes), types)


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
    is_damaged_row = len(row) == attributes + 1 and has_signed_label(row, attributes)
    return is_word(row[0]) and row[0] not in "+-." and not is_damaged_row


def _check_lengths(grid: Grid, rows: list[list[str]], width: int) -> None:
    for index, row in enumerate(rows):
        if len(row) < width or filled(row[width:]):
            words = (at for at, cell in enumerate(row) if is_word(cell))
            fault = next(words, min(len(row), width))
            raise InputError(
                f"{grid.locate(index)}, column {fault + 1}: the row has "
                f"{plural(len(row), 'cell')}, but the type line calls for {width}: "
                f"{plural(width - 1, 'attribute')} and a label."
            )


def _typed(table: Table, types: Sequence[int]) -> Table:
    table.in_harness_format = table.label_is_last = True
    for column, discrete in zip(table.columns, [*types, 1], strict=True):
        column.kind = "discrete" if discrete else "continuous"
        if discrete:
            _check_whole(table, column)
    return table


def _check_whole(table: Table, column: Column) -> None:
    """A discrete column holds whole numbers or else words, never a stray one of the other."""
    problem = "is not a whole number, which a label or a column of type 1 needs."
    if isinstance(column.cells, np.ndarray):
        if (wrong := np.flatnonzero(column.cells % 1)).size:
            raise table.cell_error(column, int(wrong[0]), problem)
        return
    values = {text: number(text) for text in dict.fromkeys(column.cells) if not is_gap(text)}
    if any(plain_number(text) is not None for text in values):
        for text, value in values.items():
            if value is None or not value.is_integer():
                raise table.cell_error(column, text, problem)
