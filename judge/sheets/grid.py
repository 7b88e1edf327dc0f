"""A file's rows as text, each with its place in the file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from judge.messages import Message
from judge.sheets.cells import quote
from judge.support.errors import InputError

_OPENING_CHARACTERS = 1 << 20

Locator = Callable[[int], Message]
"""Names where a row came from, such as `data.csv, line 12`."""


@dataclass
class Grid:
    """The rows of a text file or a sheet that are not blank, titles and totals included."""

    source: str
    rows: list[list[str]]
    lines: Sequence[int]
    """Each row's number in the file."""
    separator: str = ""
    place: str = "sheets.line"
    """The message that names a row by that number."""

    @property
    def locate(self) -> Locator:
        return locator(self.source, self.lines, self.place)

    def select(self, rows: Sequence[int]) -> "Grid":
        return replace(
            self, rows=[self.rows[row] for row in rows], lines=[self.lines[row] for row in rows]
        )

    def skipped(self, rows: Sequence[int], id: str) -> list[Message]:
        """The note of this id, if any of the rows were left out."""
        if not rows:
            return []
        text = quote(f"{self.separator.strip()} ".join(filled(self.rows[rows[0]])))
        return [Message(id, count=len(rows), place=self.locate(rows[0]), text=text)]


def locator(source: str, lines: Sequence[int], place: str = "sheets.line") -> Locator:
    """`lines` has each row's number in the source."""
    return lambda row: Message(place, source=source, number=lines[row])


def filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def usual(lengths: Sequence[int]) -> int:
    """The commonest length, or the longest of those."""
    return max(set(lengths), key=lambda length: (lengths.count(length), length))


def opening_lines(text: str) -> list[str]:
    """The first lines that are not blank: enough to tell a format by, and quick to split."""
    end = text.find("\n", _OPENING_CHARACTERS)
    return [line for line in (text if end < 0 else text[:end]).split("\n") if line.strip()]


def no_rows(source: str) -> InputError:
    return InputError(Message("sheets.no_rows", source=source))
