"""Coding an estimator's `X` as a dataset's cells, and later rows in the same way."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np

from judge.data.cells import GAP, is_gap, key
from judge.data.columns.coding import code_attribute
from judge.data.columns.numbers import with_numbers
from judge.data.dataset import Attribute
from judge.data.formats.memory import read_columns
from judge.data.table import Column, Numbers, Table


def code_training_rows(rows: Any) -> tuple[list[Attribute], Numbers]:
    """As `evaluate` reads `(X, y)`, but no column is left out."""
    table = _table(rows)
    columns = with_numbers(table, table.columns, decimal=".")
    attributes, cells = zip(*(code_attribute(table, column) for column in columns), strict=True)
    return list(attributes), np.column_stack(cells)


def code_new_rows(rows: Any, attributes: Sequence[Attribute]) -> Numbers:
    """A discrete value that no training row had becomes NaN."""
    table = _table(rows)
    pairs = zip(table.columns, attributes, strict=True)
    return np.column_stack(
        [_codes(column, a.values) if a.discrete else _numbers(table, column) for column, a in pairs]
    )


def _table(rows: Any) -> Table:
    return Table("X", read_columns(rows), lambda row: f"X, row {row + 1}", separator=",")


def _numbers(table: Table, column: Column) -> Numbers:
    [column] = with_numbers(table, [replace(column, kind="continuous", order=())], decimal=".")
    return code_attribute(table, column)[1]


def _codes(column: Column, values: Sequence[str]) -> Numbers:
    exact = {value: code for code, value in enumerate(values)}
    loose = {key(value): code for value, code in exact.items()}
    texts = column.texts()
    codes = {
        text: exact.get(text, loose.get(key(GAP if is_gap(text) else text), nan))
        for text in set(texts)
    }
    return np.fromiter(map(codes.__getitem__, texts), float, len(texts))
