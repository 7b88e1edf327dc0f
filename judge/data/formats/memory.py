"""Tables that are already in memory: DataFrames, arrays and lists of rows."""

from typing import Any

import numpy as np

from judge.data.table import Column, Table
from judge.messages import GivenName, Message
from judge.sheets.cells import text_of
from judge.sheets.grid import locator, no_rows
from judge.sheets.size_limits import check_shape
from judge.support.errors import InputError

_ARRAYS = GivenName.of("arrays", Message("data.arrays"))


def read_memory(source: Any) -> Table:
    if isinstance(source, tuple) and len(source) == 2 and getattr(source[0], "ndim", 0) == 1:
        raise InputError(Message("data.flat_x"))
    is_pair = isinstance(source, tuple | list) and len(source) == 2 and _is_matrix(source[0])
    name = _ARRAYS if is_pair or not hasattr(source, "iloc") else "DataFrame"
    columns = read_columns(source[0] if is_pair else source, name)
    if is_pair:
        label = _label(source[1], len(columns) + 1)
        if len(label.cells) != len(columns[0].cells):
            raise InputError(
                Message("data.unequal_x_and_y", rows=len(columns[0].cells), labels=len(label.cells))
            )
        columns.append(label)
    return table_of(name, columns, is_prepared=is_pair)


def table_of(name: str, columns: list[Column], is_prepared: bool = False) -> Table:
    locate = locator(name, range(1, len(columns[0].cells) + 1), "sheets.row")
    return Table(name, columns, locate, separator=",", is_prepared=is_prepared)


def is_row_or_labels(item: Any) -> bool:
    """Whether it is the last item of one table, and so not a dataset among others."""
    if isinstance(item, tuple | list):
        return not _is_matrix(item)
    return hasattr(item, "shape") and tuple(item.shape[1:]) in ((), (1,))


def _is_matrix(source: Any) -> bool:
    if isinstance(source, tuple | list):
        return bool(source) and np.iterable(source[0]) and not isinstance(source[0], str | bytes)
    return getattr(source, "ndim", 0) == 2


def _array(source: Any) -> Any:
    """Lists become arrays of objects, so that words do not turn the numbers beside them to text."""
    if hasattr(source, "toarray"):
        check_shape("X", *source.shape)
        return source.toarray()
    if isinstance(source, np.ma.MaskedArray):
        return np.array(source.tolist(), dtype=object)
    return np.asarray(source, dtype=object if isinstance(source, tuple | list) else None)


def read_columns(source: Any, name: str = "X") -> list[Column]:
    matrix = source if hasattr(source, "iloc") else _array(source)
    if matrix.ndim != 2:
        raise InputError(Message("data.not_a_table"))
    check_shape(name, *matrix.shape)
    if not all(matrix.shape):
        raise no_rows(name)
    if hasattr(matrix, "iloc"):
        return [_series(number, series) for number, (_, series) in enumerate(matrix.items(), 1)]
    return [_column(number, "", cells) for number, cells in enumerate(matrix.T, 1)]


def _label(source: Any, number: int) -> Column:
    if hasattr(source, "iloc") and source.ndim == 1:
        return _series(number, source)
    labels = source if hasattr(source, "iloc") else _array(source)
    if labels.ndim == 1:
        return _column(number, "", labels)
    if labels.ndim != 2 or labels.shape[1] != 1:
        raise InputError(Message("data.wide_y"))
    (column,) = read_columns(labels, "y")
    column.number = number
    return column


def _series(number: int, series: Any) -> Column:
    name = text_of(series.name)
    if series.dtype.kind in "fiu":
        return Column(number, name, series.to_numpy(dtype=float, na_value=np.nan))
    column = _column(number, name, series.astype(object).to_numpy(na_value=None))
    if series.dtype.name == "category":
        column.kind = "discrete"
        if series.cat.ordered:
            column.order = tuple(map(text_of, series.cat.categories))
    return column


def _column(number: int, name: str, cells: Any) -> Column:
    if cells.dtype.kind in "fiu":
        return Column(number, name, cells.astype(float))
    texts = [value if type(value) is str else _text(value) for value in cells.tolist()]
    return Column(number, name, texts)


def _text(value: object) -> str:
    return text_of(value.item() if isinstance(value, np.generic) else value)
