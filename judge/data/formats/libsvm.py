"""LIBSVM's format: a label, then `index:value` for each attribute that is not 0."""

from contextlib import suppress

import numpy as np

from judge.data.table import Column, Table
from judge.messages import Message
from judge.sheets.cells import quote
from judge.sheets.grid import Locator, locator
from judge.sheets.size_limits import check_shape
from judge.support.errors import InputError


def read_libsvm(source: str, text: str, indices: range | None = None) -> Table:
    """A file has no width of its own, so a test file is given its training file's `indices`."""
    lines = {
        number: words
        for number, line in enumerate(text.split("\n"), 1)
        if (words := line.partition("#")[0].split())
    }
    locate = locator(source, list(lines))
    rows = [
        dict(_pair(word, locate, at) for word in row[1:]) for at, row in enumerate(lines.values())
    ]
    end = max(max(row, default=0) for row in rows) + 1
    indices = indices or range(0 if any(0 in row for row in rows) else 1, end)  # Some count from 0.
    width = max(end, indices.stop)
    check_shape(source, len(rows), width)
    cells = np.zeros((len(rows), width))
    for at, row in enumerate(rows):
        cells[at, list(row)] = list(row.values())
    columns = [Column(number, "", cells[:, index]) for number, index in enumerate(indices, 1)]
    label = Column(len(columns) + 1, "", [row[0] for row in lines.values()], is_label=True)
    return Table(source, [*columns, label], locate, libsvm_indices=indices)


def _pair(word: str, locate: Locator, row: int) -> tuple[int, float]:
    index, _, value = word.partition(":")
    with suppress(ValueError):
        if index.isdigit():
            return int(index), float(value)
    raise InputError(Message("data.libsvm_pair", place=locate(row), text=quote(word)))
