"""Applying a user's options to a table's columns: the label, the attributes and their types."""

import re
from collections.abc import Iterable

from judge.data.cells import key, listing, quote, tidy
from judge.data.options import ReadOptions, Selector
from judge.data.table import Column, Kind, Table
from judge.support.errors import InputError


def assign_roles(table: Table, options: ReadOptions) -> tuple[list[Column], Column]:
    """The attributes and the label, with the kinds and orders that the options declare."""
    ignored = {column.number for column in _select(table, options.ignore, "--ignore")}
    declared = _declare(table, options)
    if options.label is not None:
        label = _find(table, options.label, "--label")
        declared.add(label.number)
        if label.number in ignored:
            raise InputError(f"--label and --ignore both name {label}.")
    kept = []
    for column in table.columns:
        if column.number in ignored:
            continue
        if not column.spare or column.number in declared:
            kept.append(column)
        elif not column.gaps().all():
            table.notes.append(f"Left out {column}: {column.spare}.")
    if len(kept) < 2:
        raise InputError(f"{table.source} needs an attribute and a label, but has fewer columns.")
    if options.label is None:
        label = kept[-1]
    return [column for column in kept if column is not label], label


def _declare(table: Table, options: ReadOptions) -> set[int]:
    """Set the kinds that the options give, and return the numbers of the columns they name."""
    kinds: dict[Kind, list[Selector]] = {
        "discrete": list(options.discrete),
        "continuous": list(options.continuous),
    }
    named_by: dict[int, str] = {}

    def claim(column: Column, option: str) -> Column:
        if named_by.setdefault(column.number, option) != option:
            raise InputError(f"{named_by[column.number]} and {option} both name {column}.")
        return column

    for kind, selectors in kinds.items():
        if "all" in selectors and not _named(table, "all"):
            selectors.remove("all")
            for column in table.columns:
                column.kind = kind
    for kind, selectors in kinds.items():
        for column in _select(table, selectors, f"--{kind}"):
            claim(column, f"--{kind}").kind = kind
    for scale in options.ordinal:
        column, levels = _read_scale(table, scale)
        claim(column, "--ordinal").kind = "continuous"
        column.order, column.ordinal = levels, True
    return set(named_by)


def _read_scale(table: Table, scale: str) -> tuple[Column, tuple[str, ...]]:
    # Names and levels may hold "=" too, as in "age=<=30,31-40".
    cuts = [at for at, character in enumerate(scale) if character == "="]
    cut = next((at for at in cuts if _named(table, scale[:at])), cuts[0] if cuts else len(scale))
    levels = tuple(tidy(level) for level in scale[cut + 1 :].split(","))
    if len(levels) < 2 or not all(levels) or len(set(map(key, levels))) < len(levels):
        raise InputError(
            f"--ordinal {quote(scale)}: give a column and two or more different values from "
            "low to high, as in size=small,medium,large."
        )
    return _find(table, scale[:cut], "--ordinal"), levels


def _select(table: Table, selectors: Iterable[Selector], option: str) -> list[Column]:
    columns = []
    for selector in map(str, selectors):
        for part in [selector] if _named(table, selector) else selector.split(","):
            span = None if _named(table, part) else re.fullmatch(r" *(\d+)-(\d+) *", part)
            if span:
                first, last = sorted(_numbered(table, end, option).number for end in span.groups())
                columns += table.columns[first - 1 : last]
            else:
                columns.append(_find(table, part, option))
    return columns


def _find(table: Table, selector: Selector, option: str) -> Column:
    return _named(table, str(selector)) or _numbered(table, str(selector), option)


def _named(table: Table, name: str) -> Column | None:
    """The column of exactly this name, or else of this name in another case or spacing."""
    for spelt in (tidy, _loosely):
        found = [column for column in table.columns if spelt(column.title) == spelt(name)]
        if len(found) > 1:
            numbers = " and ".join(str(column.number) for column in found[:2])
            raise InputError(f"Columns {numbers} are both named {quote(name)}. Give a number.")
        if found:
            return found[0]
    return None


def _loosely(name: str) -> str:
    return tidy(name.replace("_", " ")).casefold()


def _numbered(table: Table, text: str, option: str) -> Column:
    count = len(table.columns)
    if re.fullmatch(r" *[0-9]{1,9} *", text) and 1 <= int(text) <= count:
        return table.columns[int(text) - 1]
    names = [name for name in table.names if name]
    choices = f", or one of {listing(names, 30)}" if names else ", since it has no header"
    raise InputError(
        f"{option}: {table.source} has no column {quote(text)}. "
        f"Give a number from 1 to {count}{choices}."
    )
