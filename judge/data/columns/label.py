"""Choosing the column to predict, where the user has not."""

import re
from dataclasses import replace

import numpy as np

from judge.data.cells import is_gap, key, names_label, quote
from judge.data.columns.numbers import with_numbers
from judge.data.table import Column, Table
from judge.support.errors import InputError
from judge.support.options import option

_FEW_CLASSES = 5
_MOST_NUMBERED_CLASSES = 30
# Beside one of these, a column named `class` may be an attribute, as on the Titanic.
_OUTCOME = r"(?i)(\b|_)(class|label|target|outcome|result|diagnosis|survived|survival)(\b|_)"


def choose_label(table: Table) -> Column:
    """The column that the source declares, or else the last. Raises InputError if in doubt."""
    declared = [column for column in table.columns if column.is_label]
    if len(declared) > 1:
        raise _ask(table, "it declares more than one label", *declared)
    usable = [column for column in table.columns if not column.why_left_out]
    label = (declared or usable or table.columns)[-1]
    if table.is_prepared:
        return label
    objection = _why_no_label(table, label)
    named = [each for each in usable if names_label(each.name) and not declared]
    outcomes = [each for each in usable if re.search(_OUTCOME, each.name)]
    if named and label not in outcomes:
        if not objection or len(outcomes) > 1 or _why_no_label(table, named[0]):
            doubt = f"{named[0]} is named like a label, but {label} is last"
            raise _ask(table, doubt, *outcomes, *([] if objection else [label]))
        table.notes.append(f"The label is {named[0]}. The last, {label}, is none: {objection}.")
        return named[0]
    if objection:
        why = "is declared as the label" if declared else "is last, so it would be the label"
        others = [each for each in outcomes if each is not label]
        raise _ask(table, f"{label} {why}, but {objection}", *others)
    return label


def _ask(table: Table, doubt: str, *choices: Column) -> InputError:
    names = [each.name or each.number for each in choices] or ["NAME"]
    ways = " or ".join(option("label", name) for name in names)
    return InputError(f"{table.source}: {doubt}. Say which column to predict, with {ways}.")


def _why_no_label(table: Table, column: Column) -> str:
    """What shows plainly that a column does not hold classes, if anything does."""
    gaps = column.gaps()
    if gaps.mean() > 0.75:
        return f"it is empty in {gaps.sum():,} of {len(gaps):,} rows"
    cells = with_numbers(replace(table, notes=[]), [column.select(~gaps)], ".")[0].cells
    values = set(cells.tolist() if isinstance(cells, np.ndarray) else map(key, set(cells)))
    if len(values) == 1:
        return f"every row has the same value, {quote(column.select(~gaps).texts()[0])}"
    if len(values) > _FEW_CLASSES:
        is_many = len(values) > _MOST_NUMBERED_CLASSES
        if isinstance(cells, np.ndarray) and (is_many or (cells != cells.round()).any()):
            return f"it holds {len(values):,} different numbers, not classes"
        if len(values) * 2 > len(cells):
            return f"it has {len(values):,} different values in {len(cells):,} rows"
    copied = (other for other in table.columns if other is not column and _recodes(column, other))
    return next((f"it only repeats {other}" for other in copied), "")


def _recodes(column: Column, other: Column) -> bool:
    """Whether the two have like names and match value for value, as `SexCode` and `Sex` do."""
    short, long = sorted((column.name.casefold(), other.name.casefold()), key=len)
    if len(short) < 3 or short not in long:
        return False
    written = set(zip(column.texts(), other.texts(), strict=True))
    pairs = {(key(first), key(second)) for first, second in written if not is_gap(first)}
    return all(len({pair[side] for pair in pairs}) == len(pairs) for side in (0, 1))
