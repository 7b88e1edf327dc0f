"""A short cut for long, tidy tables: lay out a sample of the lines, and let numpy read them all.

It gives the same table as `layout.find_table` in a third of the time, or else gives up.
"""

from dataclasses import replace

import numpy as np

from judge.data.cells import plain_number
from judge.data.delimited import read_grid
from judge.data.layout import find_table
from judge.data.limits import check_shape
from judge.data.options import ReadOptions
from judge.data.table import Grid, Numbers, Table
from judge.support.errors import InputError

LONG_LINES = 1000
_SAMPLE_LINES = 100


def read_long_table(source: str, text: str, options: ReadOptions) -> Table | None:
    lines = text.rstrip("\n").split("\n")
    is_untidy = '"' in text or "\x1a" in text or "" in lines
    if len(lines) < LONG_LINES or is_untidy or options.decimal == ",":
        return None
    sample = _lay_out_sample(source, lines, options)
    if sample is None or sample.separator == ";" or (sample.separator != "," and "," in text):
        return None  # Some numbers may have decimal commas.
    top = int(any(sample.names))
    check_shape(source, len(lines) - top, len(sample.columns))
    numeric = [None not in map(plain_number, column.texts()) for column in sample.columns]
    try:
        rows = np.loadtxt(
            lines[top:],
            dtype=[("", float if is_numeric else object) for is_numeric in numeric],
            delimiter=sample.separator.strip(" ") or None,
            comments=None,
        )
    except ValueError:
        return None
    fields = [rows[name] for name in rows.dtype.names or ()]
    numbers = [cells for cells in fields if cells.dtype == float]
    if len(rows) != len(lines) - top or all(map(_may_end_in_total, numbers)):
        return None
    columns = [
        replace(column, cells=cells if cells.dtype == float else cells.tolist())
        for column, cells in zip(sample.columns, fields, strict=True)
    ]
    return Grid(source, [], range(top + 1, len(lines) + 1), sample.separator).table(columns, [])


def _lay_out_sample(source: str, lines: list[str], options: ReadOptions) -> Table | None:
    """The table of the first lines and of some from all over, if it is a header and data alone."""
    stride = len(lines) // _SAMPLE_LINES
    sample = lines[:_SAMPLE_LINES] + lines[:_SAMPLE_LINES:-stride][::-1]
    try:
        table = find_table(read_grid(source, "\n".join(sample), options.separator), options)
    except InputError:
        return None
    is_whole = len(table) + any(table.names) == len(sample)
    return table if is_whole and not table.notes and not table.in_harness_format else None


def _may_end_in_total(cells: Numbers) -> bool:
    with np.errstate(all="ignore"):
        return not cells[-1] or bool(np.isclose(cells[-1], cells[:-1].sum(), rtol=1e-3))
