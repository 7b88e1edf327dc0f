"""Turning columns of text into numbers, with the decimal mark that the table shows it uses."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge.data.cells import is_gap, plain_number, quote, readings, tidy
from judge.data.table import Column, Numbers, Table

_READS_BOTH_WAYS = r"\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*"
_WITH_UNIT = r"([$€£¥]?) ?([+−-]?[\d.,' ]*\d)( ?[%‰$€£¥]| ?°[CF]?| [^\W\d_][\w/]{0,7})?"

Readings = dict[str, dict[str, float]]
"""For each text in a column, its value under each decimal mark that fits it."""


def with_numbers(table: Table, columns: list[Column], decimal: str | None) -> list[Column]:
    """The same columns, with numbers for cells wherever every cell is a number or a gap."""
    plain = {column.number: _plain(column) for column in columns}
    doubtful = {
        column.number: found
        for column in columns
        if plain[column.number] is None and (found := _readings(table, column)) is not None
    }
    marks = set().union(*map(_marks_shown, doubtful.values()))
    if any(_shows_point(column) for column in columns if plain[column.number] is not None):
        marks.add(".")

    def convert(column: Column) -> Column:
        numbers = plain[column.number]
        if numbers is None and (found := doubtful.get(column.number)) is not None:
            mark = decimal or _only(_marks_shown(found)) or _only(marks)
            values = _settle(table, column, found, mark)
            numbers = np.fromiter(map(values.__getitem__, column.texts()), float, len(table))
        return column if numbers is None else replace(column, cells=numbers)

    return [convert(column) for column in columns]


def _keeps_text(column: Column) -> bool:
    return column.ordinal or (bool(column.order) and column.kind == "discrete")


def _plain(column: Column) -> Numbers | None:
    """The quick way, for numbers that have just one reading."""
    if isinstance(column.cells, np.ndarray):
        return column.cells
    if _keeps_text(column):
        return None
    cells = column.cells
    try:
        numbers = np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        values = {text: plain_number(text) for text in set(cells)}
        if not all(is_gap(text) for text, value in values.items() if value is None):
            return None
        numbers = np.array([values[text] for text in cells], float)
    joined = "".join(cells)
    return numbers if "_" not in joined and ("." not in joined or _shows_point(column)) else None


def _shows_point(column: Column) -> bool:
    return not isinstance(column.cells, np.ndarray) and any(
        "." in text and not re.fullmatch(_READS_BOTH_WAYS, text) for text in column.cells
    )


def _readings(table: Table, column: Column) -> Readings | None:
    """None if the column holds a word. A unit that every number has is no word."""
    if _keeps_text(column):
        return None
    found: Readings = {}
    units = set()
    for text in dict.fromkeys(column.texts()):
        if is_gap(text):
            found[text] = dict.fromkeys(".,", math.nan)
            continue
        found[text], unit = readings(text), ""
        if not found[text] and column.kind != "discrete":
            found[text], unit = _without_unit(text)
        units.add(unit)
        if not found[text] or len(units) > 1:
            return None
    if any(units):
        table.notes.append(f"Read {column} as numbers, without the unit {quote(units.pop())}.")
    return found


def _without_unit(text: str) -> tuple[dict[str, float], str]:
    match = re.fullmatch(_WITH_UNIT, tidy(text))
    return (readings(match[2]), match[1] + (match[3] or "").strip()) if match else ({}, "")


def _marks_shown(found: Readings) -> set[str]:
    return {mark for values in found.values() if len(values) == 1 for mark in values}


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _settle(table: Table, column: Column, found: Readings, mark: str | None) -> dict[str, float]:
    """Each text's value. Only 1,234 and 1.234 need the mark: other numbers have one reading."""
    twofold = [text for text, values in found.items() if len(set(values.values())) > 1]
    if twofold and mark is None and not _is_point_safe(table, twofold, found):
        raise table.cell_error(
            column,
            twofold[0],
            "could have a decimal mark or a thousands separator. Pass --decimal . or --decimal ,",
        )
    return {
        text: values.get(mark or ".", next(iter(values.values()))) for text, values in found.items()
    }


def _is_point_safe(table: Table, twofold: Sequence[str], found: Readings) -> bool:
    """Whether to take a decimal point where nothing in the table shows its mark."""
    if _marks_shown(found) == {".", ","}:
        return False
    if any("," in text for text in twofold):
        return table.separator == ","
    # Those who write 1.234 beside 987 for thousands separate their cells with semicolons.
    beside_others = len(twofold) < sum(not is_gap(text) for text in found)
    return table.separator != ";" or not beside_others
