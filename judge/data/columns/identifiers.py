"""Columns that name a row and say nothing about it.

A tree that splits on one learns the rows by heart. In a sorted file, it even scores well.
"""

import re

import numpy as np

from judge.data.table import Column, Numbers, Table

_ROWS_TO_TELL = 8
_MOST_CATEGORIES = 20
_NAME = (
    r"(?i:(.*[\W_])?(id|no\.?|nr|number|index|row ?names?)|unnamed: 0|#|.*[编序学]号)|.*[a-z]I[dD]"
)


def is_identifier(table: Table, column: Column, codes: Numbers) -> bool:
    """`codes` are the cells of a column of text, as numbers that are equal where the texts are."""
    is_text = not isinstance(column.cells, np.ndarray)
    cells = codes[~column.gaps()] if is_text else np.asarray(column.cells)
    cells = cells[: len(table) - table.test_rows]  # A test file may count from 1 again.
    rows, values = len(cells), len(set(cells.tolist()))
    if is_text:
        return values == rows >= _ROWS_TO_TELL or values > max(_MOST_CATEGORIES, rows / 2)
    if values < 0.9 * rows or (cells != cells.round()).any():
        return False
    is_unnamed_first = column.number == 1 and not column.name and any(table.names)
    if is_unnamed_first or re.fullmatch(_NAME, column.name):
        return True
    # With no such name it must count the rows, in any order, and not be the only attribute.
    counts_rows = values == rows >= max(_ROWS_TO_TELL, 0.9 * (np.ptp(cells) + 1))
    return bool(counts_rows) and len(table.columns) > 2
