"""Splitting text into rows of cells, at commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Iterable, Sequence

from judge.data.cells import number
from judge.data.limits import check_shape
from judge.data.table import Grid, no_rows
from judge.data.type_line import usual
from judge.support.errors import InputError

_SEPARATORS = "\t;|,， "
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SAMPLE_LINES = 60
_SAMPLE_CELLS = 12


def read_grid(source: str, text: str, separator: str | None) -> Grid:
    lines = text.replace("\x1a", "").split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?[,;]*', lines[0]):  # Excel's way to name the separator
        separator, lines[0] = separator or hint[1], ""
    sample = _sample(lines)
    if not sample:
        raise no_rows(source)
    try:
        separator = _given(separator) if separator else _likeliest(sample)
        width = usual([len(row) for row in _split(sample, separator)])
        check_shape(source, len(lines) - lines.count("") - 1, width)
        rows = _split(lines, separator)
    except csv.Error:
        raise InputError(f"{source} has a quote that is never closed, or a huge cell.") from None
    numbers: Sequence[int] = range(1, len(rows) + 1)
    if len(rows) < len(lines):
        rows = _split((line + "\n" for line in lines), separator)
        numbers = _line_numbers(source, rows, separator, width)
    grid = Grid(source, rows, numbers, separator)
    return grid.select(
        [
            index
            for index, row in enumerate(rows)
            if row and (row[0].strip() or "".join(row).strip())
        ]
    )


def _given(separator: str) -> str:
    separator = _SEPARATOR_NAMES.get(separator.casefold(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError("--separator takes one character, or the word tab or space.")
    return separator


def _split(lines: Iterable[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = (re.sub(r"^ +| +$", "", line.replace("\t", " ")) for line in lines)
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _sample(lines: list[str]) -> list[str]:
    written = [line for line in lines[:5000] if line.strip()]
    return ([line for line in written if line[0] != "#"] or written)[:_SAMPLE_LINES]


def _likeliest(sample: list[str]) -> str:
    """`csv.Sniffer` is no use here: it splits at decimal commas, and gives up at a title."""
    text = "".join(sample)
    present = [mark for mark in _SEPARATORS if mark in text or (mark == " " and "\t" in text)]
    if len(present) < 2:
        return present[0] if present else ","
    return max(present, key=lambda separator: _fit(sample, separator))


def _fit(sample: list[str], separator: str) -> float:
    """From 0 to 1: how evenly a separator splits the lines, and into how clean cells."""
    try:
        rows = _split(sample, separator)
    except csv.Error:
        return 0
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


def _line_numbers(source: str, rows: list[list[str]], separator: str, width: int) -> list[int]:
    """Each row's first line, where some quoted cells hold line breaks."""
    numbers, line = [], 1
    for row in rows:
        numbers.append(line)
        for cell in row:
            _, *later_lines = cell.split("\n")
            if any(later.count(separator) >= width - 1 > 0 for later in later_lines):
                raise InputError(f"{source}, line {line}: a quote is opened but not closed.")
            line += len(later_lines)
        line += 1
    return numbers
