"""From whatever a user calls a dataset to a `Dataset`.

A reader makes a `Table` of the source, and `build_dataset` types and codes it. Readers are
imported when their format comes, so that a harness file starts with none of them.
"""

import os
import re
from dataclasses import replace
from pathlib import Path

from judge.data.catalog import BUNDLED, Bundled
from judge.data.columns.assemble import build_dataset
from judge.data.columns.numbers import with_numbers
from judge.data.dataset import Dataset
from judge.data.formats.harness import read_harness
from judge.data.layout.type_line import types_in_text
from judge.data.read_options import DEFAULT_OPTIONS, ReadOptions
from judge.data.table import Table
from judge.messages import GivenName, Message
from judge.sheets import content
from judge.sheets.size_limits import MAX_FILE_BYTES, check_bytes, check_lines
from judge.support.errors import InputError
from judge.support.text import suggestion

STANDARD_INPUT = "-"
_NUMBER_BYTES = b"0123456789+-.eE, \t\r\n"
_STANDARD_INPUT_NAME = GivenName.of("standard input", Message("data.standard_input"))


def load_dataset(source: object, options: ReadOptions = DEFAULT_OPTIONS) -> Dataset:
    """Read a bundled name, a path, `-`, a DataFrame, rows, or a pair of `X` and `y`."""
    if isinstance(source, Dataset):
        return source
    table = _read(source, options)
    if options.validation is not None:
        table = _with_rows_of(options.validation, table, options)
        table.validation_rows = table.test_rows
    if options.test is not None:
        table = _with_rows_of(options.test, table, options)
    return build_dataset(table, options)


def _with_rows_of(source: object, table: Table, options: ReadOptions) -> Table:
    from judge.data.layout.join import append_test_rows

    table = _with_own_numbers(table, options)
    return append_test_rows(table, _with_own_numbers(_read(source, options, table), options))


def _with_own_numbers(table: Table, options: ReadOptions) -> Table:
    """Read before it is joined to another file, which may use the other decimal mark."""
    columns = with_numbers(table, table.columns, options.decimal, only_certain=True)
    return replace(table, columns=columns)


def _read(source: object, options: ReadOptions, training: Table | None = None) -> Table:
    if isinstance(source, str) and source in BUNDLED:  # A file of such a name is `./heart`.
        return _read_bundled(BUNDLED[source])
    if isinstance(source, str | os.PathLike):
        return _parse(*_read_bytes(source), options, training)
    from judge.data.formats.memory import read_memory

    return read_memory(source)


def _read_bundled(entry: Bundled) -> Table:
    table = _parse_text(entry.name, entry.path.read_text("utf-8"), DEFAULT_OPTIONS, None)
    table.is_prepared = True
    if entry.columns:
        for column, name in zip(table.columns, entry.columns, strict=True):
            column.name = name
        table.columns[-1].meanings = dict(zip(("-1", "1"), entry.meanings, strict=True))
    return table


def _read_bytes(source: str | os.PathLike[str]) -> tuple[str, bytes]:
    """The name to call a source by, and what it holds."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111  Path's own raises on "~$book.xlsx".
    name = _STANDARD_INPUT_NAME if source == STANDARD_INPUT else path.name
    try:
        if source != STANDARD_INPUT and path.is_dir():
            raise InputError(Message("data.folder", path=os.fspath(source)))
        with open(0, "rb", closefd=False) if source == STANDARD_INPUT else path.open("rb") as file:
            check_bytes(name, os.fstat(file.fileno()).st_size)
            start = file.tell() if file.seekable() else None
            data = file.read(MAX_FILE_BYTES + 1)
            if start is not None:  # In `for ...; done < data.csv`, the next run reads it too.
                file.seek(start)
    except FileNotFoundError:
        missing = Message("data.not_found", path=os.fspath(source))
        raise InputError(Message.joined(missing, suggestion(os.fspath(source), BUNDLED))) from None
    except OSError as error:
        raise InputError(Message("data.cannot_read", source=name, reason=error.strerror)) from None
    check_bytes(name, len(data))
    return name, data


def _parse(name: str, data: bytes, options: ReadOptions, training: Table | None) -> Table:
    if data.startswith(content.GZIP_SIGNATURE):
        data = content.gunzip(name, data)
    if data.startswith(content.WORKBOOK_SIGNATURES):
        from judge.data.layout.find import find_table
        from judge.sheets.workbook import read_workbook

        return find_table(read_workbook(name, data, options.sheet), options, training)
    check_lines(name, data)
    # The original's files are only numbers, which take less time to read than to find an encoding.
    encoding = options.encoding if data.translate(None, _NUMBER_BYTES) else "ascii"
    text, guess = content.file_text(name, data, encoding)
    return replace(_parse_text(name, text, options, training), guessed_encodings=frozenset([guess]))


def _parse_text(name: str, text: str, options: ReadOptions, training: Table | None) -> Table:
    if is_json(text):  # With a record on each line, it would pass for CSV.
        raise InputError(Message("data.json", source=name))
    if is_arff(text):
        from judge.data.formats.arff import read_arff

        return read_arff(name, text)
    if not options.describe_a_table and is_libsvm(text):
        from judge.data.formats.libsvm import read_libsvm

        return read_libsvm(name, text, training.libsvm_indices if training else None)
    if not options.describe_a_table and (types := types_in_text(text)):
        return read_harness(name, text, types)
    from judge.data.layout.find import find_table
    from judge.sheets.delimited import read_grid

    return find_table(read_grid(name, text, options.separator), options, training)


def is_arff(text: str) -> bool:
    return "@" in text and bool(re.match(r"(?i)\s*(%.*\n\s*)*@(relation|attribute)", text))


def is_json(text: str) -> bool:
    return bool(re.match(r'[\s\[]*\{\s*"', text))


def is_libsvm(text: str) -> bool:
    first_row = r"\s*(#.*\n\s*)*[+-]?[\d.]+([ \t]+\d+:[-+.\deE]+)+[ \t]*(#|\n|$)"
    return ":" in text and bool(re.match(first_row, text))
