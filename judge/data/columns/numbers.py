"""Turning columns of text into numbers, with the decimal mark that the table shows it uses."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from judge.data.table import Column, Numbers, Table
from judge.messages import Message
from judge.sheets.cells import is_gap, plain_number, quote, readings, tidy
from judge.support.spelling import option

_READS_BOTH_WAYS = r"\s*[+-]?[1-9]\d{0,2}[.,]\d{3}\s*"
_WITH_UNIT = r"([$€£¥]?) ?([+−-]?[\d.,' ]*\d)( ?[%‰$€£¥]| ?°[CF]?| ?[^\W\d_][\w/]{0,7})?"

Readings = dict[str, dict[str, float]]
"""For each text in a column, its value under each decimal mark that fits it."""


def with_numbers(
    table: Table, columns: list[Column], decimal: str | None, only_certain: bool = False
) -> list[Column]:
    """The same columns, with numbers for cells wherever every cell is a number or a gap.

    With `only_certain`, a column stays text if it has a unit, or if no decimal mark is known.
    """
    numbers: dict[int, Numbers] = {}
    doubtful: list[tuple[Column, Readings]] = []
    marks: set[str] = set()
    for column in columns:
        is_declared = column.ordinal or (column.order and column.kind == "discrete")
        if is_declared or isinstance(column.cells, np.ndarray):
            continue
        if (simple := _simple_numbers(column.cells)) is not None:
            numbers[column.number], mark = simple
            marks.update(mark)
        elif (found := _readings(table, column, not only_certain)) is not None:
            doubtful.append((column, found))
            marks |= _marks_shown(found)
    for column, found in doubtful:
        known_mark = decimal or _only(_marks_shown(found)) or _only(marks)
        if known_mark or not only_certain:
            values = _settle(table, column, found, known_mark)
            numbers[column.number] = np.array([values[text] for text in column.texts()])
    return [replace(column, cells=numbers.get(column.number, column.cells)) for column in columns]


def _simple_numbers(texts: Sequence[str]) -> tuple[Numbers, str] | None:
    """The quick way, for a column that shows its own decimal mark or has none. Returns that too."""
    joined = "".join(texts)
    mark = "".join(mark for mark in ".," if mark in joined)
    if len(mark) > 1 or "_" in joined:
        return None
    if mark and all(re.fullmatch(_READS_BOTH_WAYS, text) for text in texts if mark in text):
        return None
    if mark == ",":
        texts = [text.replace(",", ".") for text in texts]
    try:
        return np.fromiter(map(float, texts), float, len(texts)), mark
    except ValueError:
        words = (text for text in set(texts) if plain_number(text) is None)
        gaps = dict.fromkeys(takewhile(is_gap, words), math.nan)
    try:
        return np.array([gaps.get(text) or float(text) for text in texts]), mark
    except ValueError:
        return None


def _readings(table: Table, column: Column, may_have_unit: bool) -> Readings | None:
    """None if the column holds a word. A unit that every number has is no word."""
    found: Readings = {}
    units = set()
    for text in dict.fromkeys(column.texts()):
        if is_gap(text):
            found[text] = dict.fromkeys(".,", math.nan)
            continue
        found[text], unit = readings(text), ""
        if not found[text] and may_have_unit and column.kind != "discrete":
            found[text], unit = _without_unit(text)
        units.add(unit)
        if not found[text] or len(units) > 1:
            return None
    if any(units):
        table.notes.append(Message("data.unit", column=column.mention, unit=quote(units.pop())))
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
        options = [option("decimal", each) for each in ".,"]
        raise table.cell_error(
            column, twofold[0], Message("data.decimal_or_thousands", options=options)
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
