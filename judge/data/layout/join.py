"""Appending a test file's rows to the training rows, so that both are coded alike."""

from dataclasses import replace

import numpy as np

from judge.data.table import Column, Table, name_key
from judge.messages import Message
from judge.sheets.cells import quote_all
from judge.support.errors import InputError


def append_test_rows(training: Table, test: Table) -> Table:
    pairs = zip(training.columns, _matching_columns(training, test), strict=True)
    rows = len(training)
    return replace(
        training,
        columns=[_joined(column, other, test) for column, other in pairs],
        locate=lambda row: training.locate(row) if row < rows else test.locate(row - rows),
        notes=[*training.notes, *test.notes],
        test_rows=training.test_rows + len(test),
        guessed_encodings=training.guessed_encodings | test.guessed_encodings,
    )


def _matching_columns(training: Table, test: Table) -> list[Column]:
    """By name where both files have a header, and otherwise by position."""
    wanted, found = ([name_key(name) for name in table.names] for table in (training, test))
    if any(training.names) and any(test.names) and wanted != found:
        by_name = dict(zip(found, test.columns, strict=True))
        missing = [each.title for each in training.columns if name_key(each.name) not in by_name]
        if missing:
            raise InputError(
                Message("data.test_lacks_columns", source=test.source, names=quote_all(missing))
            )
        if len(set(wanted)) < len(wanted) or len(by_name) < len(found):
            raise InputError(Message("data.test_order", source=test.source))
        return [by_name[name] for name in wanted]
    if len(found) != len(wanted):
        raise InputError(
            Message("data.test_width", source=test.source, width=len(wanted), found=len(found))
        )
    return test.columns


def _joined(column: Column, other: Column, test: Table) -> Column:
    if column.kind and other.kind and column.kind != other.kind:
        raise InputError(Message("data.test_type", source=test.source, column=other.mention))
    # Whatever the test file declares, the training file's values keep their places.
    order = tuple(dict.fromkeys(column.order + other.order)) if column.order else ()
    if isinstance(column.cells, np.ndarray) and isinstance(other.cells, np.ndarray):
        return replace(column, cells=np.concatenate([column.cells, other.cells]), order=order)
    codes = {name: value for value, name in column.meanings.items()}
    texts = [codes.get(text, text) for text in other.texts()]
    return replace(column, cells=[*column.texts(), *texts], order=order)
