"""Columns that are probably not what the user takes them for."""

import re

import numpy as np

from judge.data.cells import is_word, listing, names_label, quote
from judge.data.coding import FEW_VALUES
from judge.data.dataset import Attribute
from judge.data.table import Column, Numbers, Table
from judge.support.errors import InputError

_MOST_NUMBERED_CLASSES = 30
_ROWS_TO_TELL = 8
_IDENTIFIER_NAME = r"(?i:(.*[\W_])?(id|no\.?|nr|number|index|row ?names?)|#|编号|序号)|.*[a-z]I[dD]"
_MEASURE = r"[$€£¥(]?[+-]?[\d.,:]*\d\D{0,8}"
_DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?\b.*|\d\d?[-/. ](\d\d?|[^\W\d_]{3,9})[-/. ]\d{2,4}\b.*"


def no_label(table: Table, label: Column, reason: str) -> InputError:
    return InputError(
        f"{table.source}: {label} is last, so it would be the label, but {reason}. "
        f"Name the label with --label NAME or --label NUMBER (--label {label.number} to insist)."
    )


def check_last_column(table: Table, label: Column, classes: tuple[str, ...]) -> None:
    """Refuse a label that the user did not choose and that plainly is none."""
    count, rows = len(classes), len(table)
    if count == 1:
        raise no_label(table, label, f"every row has the same value, {quote(classes[0])}")
    if count <= 5:
        return
    if isinstance(label.cells, np.ndarray) and (
        count > _MOST_NUMBERED_CLASSES or (label.cells % 1).any()
    ):
        raise no_label(table, label, f"it holds {count:,} different numbers, not classes")
    if count * 2 > rows:
        raise no_label(table, label, f"it has {count:,} different values in {rows:,} rows")


def doubt_last_column(
    table: Table, label: Column, labels: Numbers, attributes: list[tuple[Column, Numbers]]
) -> list[str]:
    """Notes on a label that the user did not choose. One that recodes another column is refused."""
    notes = []
    classes = len(set(labels.tolist()))
    for column, cells in attributes:
        if names_label(column.name) and not names_label(label.name):
            notes.append(f"The label is {label}, the last. For {column}, pass --label.")
        if classes > 1 and _are_alike(cells, labels, classes):
            short, long = sorted((column.name.casefold(), label.name.casefold()), key=len)
            if len(short) > 2 and short in long:
                raise no_label(table, label, f"it only repeats {column}")
            notes.append(f"The label, {label}, only repeats {column}. See --label and --ignore.")
    if classes > FEW_VALUES and isinstance(label.cells, np.ndarray):
        notes.append(f"The label is {label}, the last, with {classes} classes. See --label.")
    return notes


def rare_classes(table: Table, labels: Numbers, classes: tuple[str, ...]) -> list[str]:
    """A class of one row in a large table is often a typing slip."""
    counts = np.bincount(labels.astype(int))
    single = np.flatnonzero(counts == 1)
    if not single.size or len(labels) < 10 * len(classes):
        return []
    place = table.locate(int(np.argmax(labels == single[0])))
    return [f"Only one row has the class {listing([classes[at] for at in single], 3)}: {place}."]


def doubt_attribute(column: Column, attribute: Attribute, cells: Numbers) -> list[str]:
    leave_out = f"To leave it out, pass --ignore {column.number}."
    words = [value for value in attribute.values[:20] if is_word(value)]
    if words and all(re.fullmatch(_DATE, word) for word in words):
        return [f"Read the dates in {column} as text, a value each. {leave_out}"]
    if len(words) > FEW_VALUES and all(re.fullmatch(_MEASURE, word) for word in words):
        return [
            f"Read {column} as text, a value each, because of cells such as {quote(words[0])}. "
            "To split it at a threshold, write bare numbers."
        ]
    if len(cells) >= _ROWS_TO_TELL and _is_identifier(attribute, cells):
        return [f"Nearly every row has its own value in {column}: an identifier? {leave_out}"]
    return []


def _is_identifier(attribute: Attribute, cells: Numbers) -> bool:
    if attribute.discrete:
        return len(attribute.values) >= 0.9 * len(cells)
    if re.fullmatch(_IDENTIFIER_NAME, attribute.name):
        return len(set(cells.tolist())) >= 0.9 * len(cells)
    steps = np.diff(cells[:_ROWS_TO_TELL])
    return bool((steps == 1).all() and (np.diff(cells) == 1).mean() >= 0.9)


def _are_alike(cells: Numbers, labels: Numbers, classes: int) -> bool:
    """Whether each class goes with one value, and each value with one class."""
    value_of_class = np.full(int(labels.max()) + 1, np.nan)
    codes = labels.astype(int)
    value_of_class[codes] = cells
    return bool((value_of_class[codes] == cells).all()) and len(set(cells.tolist())) == classes
