"""Finding the table among a file's rows: its width, its header or type line, and its data."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from judge.data.formats import orange
from judge.data.formats.harness import read_harness
from judge.data.layout.row_kinds import Profile, is_comment, is_remark, is_subheading, is_total
from judge.data.layout.type_line import types_in_row
from judge.data.read_options import ReadOptions
from judge.data.table import Column, Table, name_key
from judge.messages import Message
from judge.sheets.cells import is_word, key, number, quote_all, tidy
from judge.sheets.grid import Grid, filled, no_rows, usual
from judge.support.errors import InputError
from judge.support.spelling import option


def find_table(grid: Grid, options: ReadOptions, training: Table | None = None) -> Table:
    """`training` is the table that this one holds test rows for."""
    grid, width = _without_empty_edges(grid)
    profile = Profile(grid.rows, width)
    rows, top = grid.rows, _first_table_row(grid.rows, profile)
    notes = grid.skipped(range(top), "data.skipped_above")
    if options.header is None and (types := types_in_row(rows[top], width)):
        table = read_harness(grid.source, grid.select(range(top + 1, len(rows))), types)
        return replace(table, notes=notes + table.notes)

    header, start, end = [""] * width, top, len(rows)
    declared = [] if options.header is False else orange.declarations(grid, top)
    if declared:
        header, start = rows[top], top + 1 + len(declared)
    elif _has_header(grid, top, profile, options, training):
        start += 1
        while start < min(top + 3, end - 1) and is_subheading(rows[start], profile):
            start += 1
        chosen = max(range(top, start), key=lambda index: len(set(filled(rows[index]))))
        header = rows[chosen]
        others = [index for index in range(top, start) if index != chosen]
        notes += grid.skipped(others, "data.skipped_header")
    while end > start + 1 and (
        is_total(rows, end - 1, profile) or is_remark(rows[end - 1], profile)
    ):
        end -= 1
    notes += grid.skipped(range(end, len(rows)), "data.skipped_below")
    kept, strays = _sort_rows(grid, range(start, end), header, width)
    notes += grid.skipped(strays, "data.skipped_comment")
    body = grid.select(kept)
    columns = _columns(body, header, width)
    if declared:
        orange.declare(columns, *declared)
    return Table.of(body, columns, notes)


def _without_empty_edges(grid: Grid) -> tuple[Grid, int]:
    """The grid without empty columns on its left, and its width without those on its right."""
    if not grid.rows:
        raise no_rows(grid.source)
    while all(not row[0].strip() for row in grid.rows):
        grid = replace(grid, rows=[row[1:] for row in grid.rows])
    sample = [row for row in grid.rows[:500] if not is_comment(row)] or grid.rows[:1]
    length = width = usual([len(row) for row in sample])
    while width > 1 and not any(len(row) == length and row[width - 1].strip() for row in grid.rows):
        width -= 1
    if width < 2:
        raise InputError(Message("data.one_column", source=grid.source, option=option("separator")))
    return grid, width


def _first_table_row(rows: list[list[str]], profile: Profile) -> int:
    """A header that has no name above the row numbers, as R and pandas print it, gains one."""
    for index, row in enumerate(rows[:-1]):
        if len(row) == profile.width - 1 > 1 and _heads_numbered_rows(rows, index):
            row.insert(0, "")
        if not _is_title(rows, index, profile):
            return index
    return len(rows) - 1


def _is_title(rows: list[list[str]], index: int, profile: Profile) -> bool:
    row = rows[index]
    if is_remark(row, profile):
        return True
    if len(row) >= profile.width or not any(map(is_word, row)):
        return False
    below = (other for other in rows[index + 1 : index + 20] if len(other) >= profile.width)
    return bool(profile.is_header(next(below, row)))


def _heads_numbered_rows(rows: list[list[str]], header: int) -> bool:
    """Whether the rows below a header of words start with rising row numbers."""
    below = [number(row[0]) or 0 for row in rows[header + 1 : header + 51]]
    is_header = is_word(rows[header][0]) and not is_comment(rows[header])
    return is_header and below[:1] in ([0], [1]) and below == sorted(set(below))


def _has_header(
    grid: Grid, top: int, profile: Profile, options: ReadOptions, training: Table | None
) -> bool:
    row = grid.rows[top]
    if training is not None:
        answer = _heads_test_rows(row, training)
        if answer is None and options.header is not False:
            answer = profile.is_header(row)
        return bool(answer)
    if options.header is not None:
        return options.header
    if len(grid.rows) == top + 1:
        raise no_rows(grid.source)
    answer = profile.is_header(row)
    label = str(options.label or "")
    if answer is None and is_word(label) and key(label) in map(key, row):
        return True
    if answer is None:
        seen = profile.weigh(row)
        odd = quote_all(seen.over_numbers + seen.strangers, 3)
        doubt = Message("data.header_or_data", place=grid.locate(top))
        why = Message("data.some_names", names=odd) if odd else None
        raise InputError(
            Message.joined(
                doubt,
                why,
                Message(
                    "data.say_header", options=[option("header", True), option("header", False)]
                ),
            )
        )
    if not answer and _could_be_types(grid.rows[top:], profile):
        raise InputError(
            Message("data.types_or_data", place=grid.locate(top), option=option("header", False))
        )
    return answer


def _heads_test_rows(row: list[str], training: Table) -> bool | None:
    """A test file may have too few rows to tell by, so the training file's words decide first."""
    names = {name_key(name) for name in training.names if name}
    if names == set(map(name_key, filled(row))):
        return True
    if not (words := set(map(name_key, filter(is_word, row)))):
        return None
    for column in training.columns:
        if not isinstance(column.cells, np.ndarray):
            words -= set(map(name_key, set(column.cells)))
    if not words:
        return False
    return True if words & names else None


def _could_be_types(rows: list[list[str]], profile: Profile) -> bool:
    """Whether the first row has only 0s and 1s, and one of them is out of place in its column."""
    first = [number(cell) for cell in rows[0][: profile.width]]
    if not set(first) <= {0, 1} or len(first) < profile.width:
        return False
    for at, value in enumerate(first):
        others = (number(row[at]) for row in rows[1:] if len(row) > at)
        # One more is enough for a row number, or for a flag that is seldom 0.
        if value is not None and not any(other in (value, value + 1, 0) for other in others):
            return True
    return False


def _sort_rows(
    grid: Grid, indices: range, header: list[str], width: int
) -> tuple[list[int], list[int]]:
    """The rows of data, and those between them that are not."""
    kept, strays = [], []
    for index in indices:
        row = grid.rows[index]
        if row != header and (len(row) == width or (len(row) > width and not filled(row[width:]))):
            kept.append(index)
        elif row == header or is_comment(row):
            strays.append(index)
        else:
            wrong = Message(
                "data.row_length", place=grid.locate(index), count=len(row), width=width
            )
            raise InputError(Message.joined(wrong, _length_hint(row, width)))
    if not kept:
        raise no_rows(grid.source)
    return kept, strays


def _length_hint(row: Sequence[str], width: int) -> Message | None:
    if len(row) > width:
        return Message("data.quote_the_cell", option=option("separator"))
    if len(row) == width - 1 and all(number(cell) in range(10) for cell in row):
        return Message("data.type_line_first")
    return None


def _columns(body: Grid, header: list[str], width: int) -> list[Column]:
    names = [tidy(name) for name in [*header, *[""] * width][:width]]
    cells = list(chain.from_iterable(row[:width] for row in body.rows))
    columns = [Column(at + 1, name, cells[at::width]) for at, name in enumerate(names)]
    for column in columns:
        if any(names) and not column.name and len(filled(column.texts())) * 2 < len(body.rows):
            column.why_left_out = Message("data.margin_column")
    return columns
