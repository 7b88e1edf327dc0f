"""Telling the harness format's line of types from a header, a title or a row of data."""

import re
from collections.abc import Sequence
from itertools import islice

from judge.data.formats.harness import has_signed_label, split_cells
from judge.sheets.cells import is_word, plain_number
from judge.sheets.grid import filled, opening_lines, usual

_SAMPLE_LINES = 12


def types_in_text(text: str) -> list[int]:
    """The types, if the text follows the original's grammar."""
    lines = list(islice(filter(split_cells, opening_lines(text)), _SAMPLE_LINES))
    if len(lines) < 2:
        return []
    first, *rows = map(split_cells, lines)
    types = _leading_types(first)
    if not types or _is_another_dialect(first[: len(types)], rows[0][: len(types)]):
        return []
    width = usual([len(row) for row in rows])
    signed = 2 * sum(has_signed_label(row, len(types) + 1) for row in rows) >= len(rows)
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
