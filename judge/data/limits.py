"""Refusing what is too large, before the work of reading it."""

from judge.data import dataset
from judge.support.errors import InputError

MAX_FILE_MIB = 512
MAX_FILE_BYTES = MAX_FILE_MIB << 20


def check_bytes(source: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{source} is larger than the limit of {MAX_FILE_MIB} MiB.")


def check_shape(source: str, rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, dataset.MAX_ROWS, "rows"),
        (columns, dataset.MAX_COLUMNS, "columns"),
        (rows * columns, dataset.MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{source} has more than the limit of {limit:,} {unit}.")
