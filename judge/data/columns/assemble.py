"""From a table and a user's options to the dataset that the harness runs on."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from judge.data.columns.coding import code_attribute, code_values
from judge.data.columns.label import choose_label, is_meant_as_label, with_positive_second
from judge.data.columns.leaks import copies_of_label, is_identifier
from judge.data.columns.numbers import with_numbers
from judge.data.columns.selection import apply_options
from judge.data.dataset import MAX_CLASSES, MAX_VALUES, UNNAMED_LABEL, Attribute, Dataset
from judge.data.read_options import ReadOptions
from judge.data.table import Column, Numbers, Table
from judge.messages import Message
from judge.sheets.cells import Key, is_gap, key, quote_all
from judge.sheets.size_limits import check_shape
from judge.support.errors import InputError
from judge.support.spelling import option

_MOST_NOTES = 20


def build_dataset(table: Table, options: ReadOptions) -> Dataset:
    check_shape(table.source, len(table), len(table.columns))
    table, label = apply_options(table, options)
    label = label or choose_label(table)
    table = _labelled_rows(replace(table, columns=[*_attributes(table, label), label]))
    table.columns = with_numbers(table, table.columns, options.decimal)
    *columns, label = table.columns
    coded = {column: pair for column in columns if (pair := _code_or_leave_out(table, column))}
    if not coded:
        raise InputError(
            Message.joined(Message("data.no_attribute", source=table.source), *table.notes[-3:])
        )
    attributes, cells = zip(*coded.values(), strict=True)

    classes, labels = code_values(table, label, pair=("-1", "1"))
    if len(classes) > MAX_CLASSES:
        sizes = {"classes": len(classes), "limit": MAX_CLASSES}
        raise table.column_error(
            label, Message("data.too_many_classes", option=option("label"), **sizes)
        )
    if len(coded) > 1 and not table.is_prepared:
        _refuse_copy_of_label(table, coded, labels)
    _note_rare_classes(table, labels, classes)
    for column in (*coded, label) if table.test_rows else ():
        _note_unseen_words(table, column)
    if (more := len(table.notes) - _MOST_NOTES) > 0:
        table.notes[_MOST_NOTES:] = [Message("data.more_notes", count=more)]
    classes, labels = with_positive_second(options.positive, label, classes, labels)
    is_meant = table.is_prepared or is_meant_as_label(label)
    dataset = Dataset(
        name=table.source,
        attributes=attributes,
        cells=np.column_stack(cells),
        labels=labels.astype(np.uint8),
        classes=tuple(label.meanings.get(value, value) for value in classes),
        label_name=label.name
        or (UNNAMED_LABEL if table.is_prepared or label.is_label else label.title),
        test_rows=table.test_rows,
        notes=tuple(table.notes),
        label_is_guessed=options.label is None and not is_meant,
    )
    return _with_validation(dataset, table.validation_rows) if table.validation_rows else dataset


def _with_validation(dataset: Dataset, count: int) -> Dataset:
    """The validation rows stay as the test rows, unless there are others."""
    rows, first = np.arange(len(dataset)), len(dataset) - dataset.test_rows
    is_validation = (first <= rows) & (rows < first + count)
    validation = dataset.select(rows[is_validation])
    if tested := dataset.test_rows - count:
        dataset = replace(dataset.select(rows[~is_validation]), test_rows=tested)
    return replace(dataset, validation=validation, tests_on_validation=not tested)


def _attributes(table: Table, label: Column) -> list[Column]:
    columns = []
    for column in table.columns:
        if column is not label and (column.is_chosen or not column.why_left_out):
            columns.append(column)
        elif column is not label and not column.gaps().all():
            _leave_out(table, column, column.why_left_out)
    return columns


def _labelled_rows(table: Table) -> Table:
    label = table.columns[-1]
    gaps = label.gaps()
    skipped = int(gaps.sum())
    if not skipped:
        return table
    labelled = table.select(~gaps)
    if len(labelled) == labelled.test_rows:
        raise InputError(Message("data.no_labelled_row", source=table.source, column=label.mention))
    if table.validation_rows and not labelled.validation_rows:
        raise InputError(Message("data.no_labelled_validation_row", column=label.mention))
    if table.test_rows > table.validation_rows and labelled.test_rows == labelled.validation_rows:
        raise InputError(Message("data.no_labelled_test_row", column=label.mention))
    labelled.notes.append(
        Message("data.skipped_unlabelled", count=skipped, place=table.locate(int(gaps.argmax())))
    )
    return labelled


def _code_or_leave_out(table: Table, column: Column) -> tuple[Attribute, Numbers] | None:
    if column.gaps().all():
        _leave_out(table, column, Message("data.no_values"))
        return None
    attribute, cells = code_attribute(table, column)
    if not table.is_prepared and not column.is_chosen and is_identifier(table, column, cells):
        _leave_out(table, column, Message("data.identifier", option=_keep(column, attribute)))
        return None
    if (values := len(attribute.values)) > MAX_VALUES:
        ignore = option("ignore", column.number)
        problem = Message("data.too_many_values", values=values, limit=MAX_VALUES, option=ignore)
        raise table.column_error(column, problem)
    return attribute, cells


def _leave_out(table: Table, column: Column, why: Message | None) -> None:
    table.notes.append(Message("data.left_out", column=column.mention, why=why))


def _keep(column: Column, attribute: Attribute) -> str:
    """The option that keeps a column, with the type that it has."""
    return option("discrete" if attribute.discrete else "continuous", column.number)


def _refuse_copy_of_label(
    table: Table, coded: dict[Column, tuple[Attribute, Numbers]], labels: Numbers
) -> None:
    unnamed = [column for column in coded if not column.is_chosen]
    if copies := copies_of_label([coded[column][1] for column in unnamed], labels):
        column, label = unnamed[copies[0]], table.columns[-1]
        ignore, keep = option("ignore", column.number), _keep(column, coded[column][0])
        problem = Message("data.copy_of_label", label=label.mention, ignore=ignore, keep=keep)
        raise table.column_error(column, problem)


def _note_rare_classes(table: Table, labels: Numbers, classes: tuple[str, ...]) -> None:
    """A class of one row in a large table is often a typing slip."""
    single = np.flatnonzero(np.bincount(labels.astype(int)) == 1)
    if single.size and len(classes) > 2 and len(labels) >= 10 * len(classes):
        names = quote_all([classes[at] for at in single], 3)
        place = table.locate(int(np.argmax(labels == single[0])))
        table.notes.append(
            Message("data.rare_classes", count=single.size, names=names, place=place)
        )


def _note_unseen_words(table: Table, column: Column) -> None:
    """Words that only the test file has often mean that it spells its values another way."""
    if isinstance(column.cells, np.ndarray):
        return
    known = set(map(key, set(column.cells[: -table.test_rows])))
    tested = dict.fromkeys(column.cells[-table.test_rows :])
    if new := [text for text in tested if key(text) not in known and not is_gap(text)]:
        unseen = Message("data.only_in_test", values=quote_all(new, 3), column=column.mention)
        # With few words to go by, the guess of an encoding is often wrong.
        ours, theirs = _beyond_ascii(known), _beyond_ascii(map(key, tested))
        if len(table.guessed_encodings) > 1 and ours and theirs and not ours & theirs:
            raise InputError(Message.joined(unseen, Message("data.encodings_differ")))
        table.notes.append(unseen)


def _beyond_ascii(values: Iterable[Key]) -> set[str]:
    return {word for _, word in values if not word.isascii()}
