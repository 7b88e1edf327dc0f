"""LIBSVM's format: a label, then `index:value` for each attribute that is not 0."""

from contextlib import suppress

import numpy as np

from judge.data.table import Column, Table
from judge.messages import Message
from judge.sheets.cells import quote
from judge.sheets.grid import Locator, locator
from judge.sheets.size_limits import check_shape
from judge.support.errors import InputError


def read_libsvm(source: str, text: str) -> Table:
    lines = {
        number: words
        for number, line in enumerate(text.split("\n"), 1)
        if (words := line.partition("#")[0].split())
    }
    locate = locator(source, list(lines))
    rows = [
        dict(_pair(word, locate, at) for word in row[1:]) for at, row in enumerate(lines.values())
    ]
    width = max(max(row, default=0) for row in rows) + 1
    check_shape(source, len(rows), width)
    cells = np.zeros((len(rows), width))
    for at, row in enumerate(rows):
        cells[at, list(row)] = list(row.values())
    first = 0 if any(0 in row for row in rows) else 1  # scikit-learn counts from 0.
    columns = [Column(number, "", each) for number, each in enumerate(cells.T[first:], 1)]
    label = Column(len(columns) + 1, "", [row[0] for row in lines.values()], is_label=True)
    return Table(source, [*columns, label], locate)


def _pair(word: str, locate: Locator, row: int) -> tuple[int, float]:
    index, _, value = word.partition(":")
    with suppress(ValueError):
        if index.isdigit():
            return int(index), float(value)
    raise InputError(Message("data.libsvm_pair", place=locate(row), text=quote(word)))
