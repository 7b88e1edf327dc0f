"""What a user can say about how to read a dataset."""

from dataclasses import dataclass

Column = str | int
"""A column's name, or its number counted from 1."""


@dataclass(frozen=True)
class ReadOptions:
    label: Column | None = None
    """The column to predict. By default the last."""
    discrete: tuple[Column, ...] = ()
    continuous: tuple[Column, ...] = ()
    ignore: tuple[Column, ...] = ()
    ordinal: tuple[str, ...] = ()
    """Each is `COLUMN=low,med,high`."""
    positive: str | int | None = None
    """Which of two classes reaches a submission as 1."""
    test: str | None = None
    """A file of test rows, with the same columns."""
    header: bool | None = None
    """Whether the first row names the columns. Either answer says that it is no type line."""
    separator: str | None = None
    decimal: str | None = None
    """The decimal mark: `.` or `,`. The other one may then group thousands."""
    encoding: str | None = None
    sheet: str | int | None = None
    """A workbook's sheet, by name or by number counted from 1."""
