"""From a table and a user's options to the dataset that the harness runs on."""

from dataclasses import replace

import numpy as np

from judge.data import dataset, suspects
from judge.data.cells import key, listing, quote
from judge.data.coding import code_attribute, code_values
from judge.data.dataset import Dataset
from judge.data.limits import check_shape
from judge.data.numbers import with_numbers
from judge.data.options import ReadOptions
from judge.data.roles import assign_roles
from judge.data.table import Column, Numbers, Table
from judge.support.errors import InputError
from judge.support.text import plural

_MOST_NOTES = 20


def build_dataset(table: Table, options: ReadOptions) -> Dataset:
    check_shape(table.source, len(table), len(table.columns))
    columns, label = assign_roles(table, options)
    # The harness format and a pair of arrays say where the label is; other tables leave it open.
    is_guess = options.label is None and not table.label_is_last
    table = _labelled_rows(replace(table, columns=[*columns, label]), is_guess)
    *columns, label = with_numbers(table, _with_values(table), options.decimal)

    classes, labels = code_values(table, label, pair=("-1", "1"))
    if is_guess:
        suspects.check_last_column(table, label, classes)
    if len(classes) > dataset.MAX_CLASSES:
        raise InputError(
            f"{table.source}: the label, {label}, has {len(classes):,} classes, past the limit of "
            f"{dataset.MAX_CLASSES}. If another column is the label, name it with --label."
        )
    attributes, cells = zip(*(code_attribute(table, column) for column in columns), strict=True)

    if is_guess:
        pairs = list(zip(columns, cells, strict=True))
        table.notes += suspects.doubt_last_column(table, label, labels, pairs)
    if len(classes) > 2:
        table.notes += suspects.rare_classes(table, labels, classes)
    if not table.in_harness_format:
        for described in zip(columns, attributes, cells, strict=True):
            table.notes += suspects.doubt_attribute(*described)
    if options.positive is not None:
        classes, labels = _with_positive(str(options.positive), label, classes, labels)
    return Dataset(
        name=table.source,
        attributes=attributes,
        cells=np.column_stack(cells),
        labels=labels.astype(np.uint8),
        classes=tuple(label.meanings.get(value, value) for value in classes),
        label_name=label.name or "class",
        test_rows=table.test_rows,
        notes=_first_notes(table.notes),
    )


def _first_notes(notes: list[str]) -> tuple[str, ...]:
    if len(notes) <= _MOST_NOTES:
        return tuple(notes)
    return (*notes[:_MOST_NOTES], f"{plural(len(notes) - _MOST_NOTES, 'more note')} not shown.")


def _labelled_rows(table: Table, is_guess: bool) -> Table:
    label = table.columns[-1]
    gaps = label.gaps()
    skipped = int(gaps.sum())
    if not skipped:
        return table
    if is_guess and skipped * 4 > len(table) * 3:
        raise suspects.no_label(table, label, f"it is empty in {skipped:,} of {len(table):,} rows")
    labelled = table.select(~gaps)
    if len(labelled) == labelled.test_rows:
        raise InputError(f"{table.source} has no row with a label in {label}.")
    if table.test_rows and not labelled.test_rows:
        raise InputError(f"--test: the file has no row with a label in {label}.")
    labelled.notes.append(
        f"Skipped {plural(skipped, 'row')} with no label, from {table.locate(int(gaps.argmax()))}."
    )
    return labelled


def _with_values(table: Table) -> list[Column]:
    """The columns that are not all gaps."""
    columns = []
    for column in table.columns:
        first = replace(column, cells=column.cells[:1])
        if first.gaps()[0] and column.gaps().all():
            table.notes.append(f"Left out {column}: it has no values.")
        else:
            columns.append(column)
    if len(columns) < 2:
        raise InputError(f"{table.source} has no attribute with a value.")
    return columns


def _with_positive(
    positive: str, label: Column, classes: tuple[str, ...], labels: Numbers
) -> tuple[tuple[str, ...], Numbers]:
    """The classes with the positive one second, where it reaches a submission as 1."""
    names = [label.meanings.get(value, value) for value in classes]
    if len(classes) != 2:
        raise InputError(f"--positive chooses between two classes, but there are {listing(names)}.")
    matches = [
        (positive == name, key(positive) in (key(name), key(value)))
        for name, value in zip(names, classes, strict=True)
    ]
    if not any(max(matches)):
        raise InputError(f"--positive: {quote(positive)} is not one of {listing(names)}.")
    return (classes[::-1], 1 - labels) if matches[0] > matches[1] else (classes, labels)
