"""From whatever a user calls a dataset to a `Dataset`.

A reader makes a `Table` of the source, and `build_dataset` types and codes it. Readers are
imported when their format comes, so that a harness file starts with none of their libraries.
"""

import os
import sys
from pathlib import Path

from judge.data import harness_format
from judge.data.build import build_dataset
from judge.data.catalog import BUNDLED, Bundled
from judge.data.dataset import MAX_ROWS, Dataset
from judge.data.limits import MAX_FILE_BYTES, check_bytes, check_shape
from judge.data.options import DEFAULT_OPTIONS, ReadOptions
from judge.data.table import Table
from judge.data.text import decode
from judge.support.errors import InputError

STANDARD_INPUT = "-"
_ZIP_SIGNATURE = b"PK\3\4"
_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def load_dataset(source: object, options: ReadOptions = DEFAULT_OPTIONS) -> Dataset:
    """Read a bundled name, a path, `-`, a DataFrame, rows, or a pair of `X` and `y`."""
    if isinstance(source, Dataset):
        return source
    if options.decimal not in (None, ".", ","):
        raise InputError("--decimal takes a full stop or a comma.")
    table = _read(source, options)
    if options.test is not None:
        from judge.data.joining import append_test_rows

        table = append_test_rows(table, _read(options.test, options, training=table))
    return build_dataset(table, options)


def dataset_path(source: str) -> Path:
    """A bundled name's file, or the path itself. A file that has such a name is `./heart`."""
    if source in BUNDLED:
        return BUNDLED[source].path
    path = Path(os.path.expanduser(source))  # noqa: PTH111  Path's own raises on "~$book.xlsx".
    if os.path.isdir(path):  # noqa: PTH112  Path's own raises on a name that is too long.
        raise InputError(f"The dataset {source!r} is a folder. Name a file in it.")
    if not os.path.exists(path):  # noqa: PTH110
        raise InputError(
            f"There is no file {source!r}, and the bundled datasets are {', '.join(BUNDLED)}."
        )
    return path


def _read(source: object, options: ReadOptions, training: Table | None = None) -> Table:
    if isinstance(source, str) and source in BUNDLED:
        return _read_bundled(BUNDLED[source])
    if isinstance(source, str | os.PathLike):
        return _parse(*_read_bytes(source), options, training)
    from judge.data.frames import read_memory

    return read_memory(source)


def _read_bundled(entry: Bundled) -> Table:
    table = _parse(entry.name, entry.path.read_bytes(), DEFAULT_OPTIONS, None)
    table.label_is_last = True
    if entry.columns:
        for column, name in zip(table.columns, entry.columns, strict=True):
            column.name = name
        table.columns[-1].meanings = dict(zip(("-1", "1"), entry.meanings, strict=True))
    return table


def _read_bytes(source: str | os.PathLike[str]) -> tuple[str, bytes]:
    """The name to call a source by, and what it holds."""
    name = "standard input"
    try:
        if source == STANDARD_INPUT:
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            given = os.fspath(source)
            path = Path(given) if given in BUNDLED else dataset_path(given)
            name = path.name
            check_bytes(name, path.stat().st_size)
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    check_bytes(name, len(data))
    return name, data


def _parse(name: str, data: bytes, options: ReadOptions, training: Table | None) -> Table:
    if data.startswith(_OLD_EXCEL_SIGNATURE):
        raise InputError(f"{name} is an xls workbook, or has a password. Save it as plain xlsx.")
    if data.startswith(_ZIP_SIGNATURE):
        from judge.data.layout import find_table
        from judge.data.workbook import read_workbook

        return find_table(read_workbook(name, data, options.sheet), options, training)
    text, notes = decode(name, data, options.encoding)
    table = _parse_text(name, text, options, training)
    table.notes[:0] = notes
    return table


def _parse_text(name: str, text: str, options: ReadOptions, training: Table | None) -> Table:
    if len(text) > 2 * MAX_ROWS:
        check_shape(name, text.count("\n") - text.count("\n\n") - 1, 1)
    may_be_harness = options.header is None and not options.separator and options.decimal != ","
    if may_be_harness and (table := harness_format.read_text(name, text)) is not None:
        return table
    if "@" in text and _is_arff(text):
        from judge.data.arff_format import read_arff

        return read_arff(name, text)
    from judge.data.bulk import read_long_table
    from judge.data.delimited import read_grid
    from judge.data.layout import find_table

    if training is None and (table := read_long_table(name, text, options)) is not None:
        return table
    return find_table(read_grid(name, text, options.separator), options, training)


def _is_arff(text: str) -> bool:
    lines = (line.strip() for line in text.split("\n"))
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.casefold().startswith(("@relation", "@attribute"))
