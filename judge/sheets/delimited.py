"""Splitting text into rows of cells, at commas, semicolons, tabs, bars or spaces."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from operator import sub
from typing import Any

from judge.messages import Message
from judge.sheets.cells import number
from judge.sheets.grid import Grid, no_rows, opening_lines, usual
from judge.sheets.size_limits import MAX_FILE_BYTES, check_shape
from judge.support.errors import InputError
from judge.support.spelling import option

_SEPARATORS = "\t;|,， "
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SEPARATOR_HINT = r'\A"?sep=(.)"?[,;]*(?=\n)'  # Excel's way to name the separator
_LINE_END = r"\r\n|\r|\n"
_SAMPLE_LINES = 60
_SAMPLE_CELLS = 12


def split_text(
    source: str, text: str, separator: str, *, padded: bool = True, strict: bool = False
) -> Grid:
    """The rows that are not blank. Every reader of CSV comes here.

    With `padded`, spaces after a separator are no part of a cell. With `strict`, a misplaced quote
    raises InputError.
    """
    reader = _reader(io.StringIO(text, newline=""), separator, padded, strict)
    try:
        rows = list(reader)
    except csv.Error:
        place = Message("sheets.line", source=source, number=reader.line_num)
        raise InputError(Message("sheets.misplaced_quote", place=place)) from None
    lines: Sequence[int] = range(1, len(rows) + 1)
    if len(rows) < reader.line_num:
        heights = (1 + len(re.findall(_LINE_END, " ".join(row))) for row in rows)
        lines = list(accumulate(heights, initial=1))
    written = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    return Grid(source, rows, lines, separator).select(written)


def cell_spans(text: str, grid: Grid) -> list[list[tuple[int, int]]]:
    """Where each cell starts and ends in the text that was split, with its quotes and padding.

    >>> text = 'a,"b,c"\\r\\n\\r\\nd, e'
    >>> cell_spans(text, split_text("", text, ","))
    [[(0, 1), (2, 7)], [(11, 12), (13, 15)]]
    """
    separator = r"(?<=\S)[ \t]+(?=\S)" if grid.separator == " " else re.escape(grid.separator)
    boundary = re.compile(rf"{separator}|{_LINE_END}|\Z")
    line_starts = [0, *(end.end() for end in re.finditer(_LINE_END, text))]
    spans: list[list[tuple[int, int]]] = []
    for line, row in zip(grid.lines, grid.rows, strict=True):
        start = line_starts[line - 1]
        boundaries = boundary.finditer(text, start)
        spans.append([])
        for cell in row:
            # A quoted cell goes on past as many separators and line ends as it holds.
            *_, end = islice(boundaries, len(boundary.findall(cell)))
            spans[-1].append((start, end.start()))
            start = end.end()
    return spans


def read_grid(source: str, text: str, separator: str | None) -> Grid:
    """A dataset's rows. Its size is checked first, and a quote may stand inside a cell."""
    text = text.replace("\x1a", "")
    separator = _given(separator) if separator else separator_of(text)
    text = re.sub(_SEPARATOR_HINT, "", text)
    if not (sample := _sample(text)):
        raise no_rows(source)
    width = usual([len(row) for row in _reader(sample, separator)])
    lines = text.split("\n")
    check_shape(source, len(lines) - lines.count("") - 1, width)
    grid = split_text(source, text, separator)
    if '"' in text:
        _refuse_open_quote(grid, width)
    return grid


def separator_of(text: str) -> str:
    """`csv.Sniffer` is no use here: it splits at decimal commas, and gives up at a title."""
    if hint := re.match(_SEPARATOR_HINT, text):
        return hint[1]
    sample = _sample(text)
    seen = "".join(sample)
    present = [mark for mark in _SEPARATORS if mark in seen or (mark == " " and "\t" in seen)]
    if len(present) < 2:
        return present[0] if present else ","
    return max(present, key=lambda separator: _fit(sample, separator))


def _given(separator: str) -> str:
    separator = _SEPARATOR_NAMES.get(separator.casefold(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(Message("sheets.bad_separator", option=option("separator")))
    return separator


def _reader(lines: Iterable[str], separator: str, padded: bool = True, strict: bool = False) -> Any:
    if separator == " " and padded:
        lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict)


def _sample(text: str) -> list[str]:
    lines = opening_lines(text)
    return ([line for line in lines if line[0] != "#"] or lines)[:_SAMPLE_LINES]


def _fit(sample: list[str], separator: str) -> float:
    """From 0 to 1: how evenly a separator splits the lines, and into how clean cells."""
    rows = list(_reader(sample, separator))
    width = usual([len(row) for row in rows])
    even = [row for row in rows if len(row) == width]
    cells = [cell.strip(" ") for row in even for cell in row[:_SAMPLE_CELLS]]
    cleanness = sum(map(_cleanness, cells)) / max(len(cells), 1)
    return len(even) / len(sample) * cleanness if width > 1 else 0


def _cleanness(cell: str) -> float:
    marks = set(cell).intersection(_SEPARATORS)
    if not marks or (marks == {","} and number(cell) is not None):
        return 1
    return 0.5 if marks == {" "} else 0.1


def _refuse_open_quote(grid: Grid, width: int) -> None:
    """A cell that holds whole rows comes from a quote that was never closed."""
    heights = map(sub, [*grid.lines[1:], math.inf], grid.lines)
    for index in (index for index, height in enumerate(heights) if height > 1):
        later_lines = (line for cell in grid.rows[index] for line in cell.split("\n")[1:])
        if any(line.count(grid.separator) >= width - 1 > 0 for line in later_lines):
            raise InputError(Message("sheets.open_quote", place=grid.locate(index)))
