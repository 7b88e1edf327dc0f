"""What every reader makes: named columns whose cells are not yet typed or coded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from judge.data.cells import is_gap, quote, text_of
from judge.support.errors import InputError

Kind = Literal["discrete", "continuous"]
Numbers = NDArray[np.float64]

_OPENING_CHARACTERS = 1 << 20


@dataclass(eq=False)
class Column:
    number: int
    name: str
    """Empty if the source gives none."""
    cells: Numbers | Sequence[str]
    """Numbers with NaN for a gap, or text as it was written."""
    kind: Kind | None = None
    """Set where the source or the user declares it."""
    order: tuple[str, ...] = ()
    """Every value that it may hold, where their order is declared."""
    ordinal: bool = False
    """Whether to split it at a threshold in that order."""
    meanings: dict[str, str] = field(default_factory=dict)
    """Names to show in place of a label's values."""
    is_label: bool = False
    """Whether the source declares it as the column to predict."""
    is_chosen: bool = False
    """Whether an option gives it a type, which keeps it whatever it looks like."""
    why_left_out: str = ""

    @property
    def title(self) -> str:
        return self.name or f"column {self.number}"

    def __str__(self) -> str:
        return f"column {self.number}" + (f" ({quote(self.name)})" if self.name else "")

    def texts(self) -> Sequence[str]:
        if isinstance(self.cells, np.ndarray):
            return [text_of(value) for value in self.cells.tolist()]
        return self.cells

    def gaps(self) -> NDArray[np.bool_]:
        if isinstance(self.cells, np.ndarray):
            return np.isnan(self.cells)
        gaps = {text for text in set(self.cells) if is_gap(text) and text not in self.order}
        return np.fromiter(map(gaps.__contains__, self.cells), bool, len(self.cells))

    def select(self, keep: NDArray[np.bool_]) -> "Column":
        if isinstance(self.cells, np.ndarray):
            return replace(self, cells=self.cells[keep])
        return replace(self, cells=list(compress(self.cells, keep.tolist())))


@dataclass
class Table:
    source: str
    columns: list[Column]
    locate: Callable[[int], str]
    """Where a row came from, such as `data.csv, line 12`."""
    notes: list[str] = field(default_factory=list)
    separator: str = ""
    is_prepared: bool = False
    """Its last column is the label and all others are attributes, as in the harness format."""
    test_rows: int = 0

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def cell_error(self, column: Column, cell: int | str, problem: str) -> InputError:
        """An error that names a cell, given by its row or by its text."""
        texts = column.texts()
        row = cell if isinstance(cell, int) else texts.index(cell)
        return InputError(f"{self.locate(row)}, {column}: {quote(texts[row])} {problem}")

    def select(self, keep: NDArray[np.bool_]) -> "Table":
        rows = np.flatnonzero(keep)
        return replace(
            self,
            columns=[column.select(keep) for column in self.columns],
            locate=lambda row: self.locate(int(rows[row])),
            test_rows=int(keep[len(self) - self.test_rows :].sum()),
        )


@dataclass
class Grid:
    """The rows of a text file or a sheet that are not blank, titles and totals included."""

    source: str
    rows: list[list[str]]
    lines: Sequence[int]
    """Each row's number in the file."""
    separator: str = ""
    unit: str = "line"

    def locate(self, row: int) -> str:
        return locator(self.source, self.lines, self.unit)(row)

    def select(self, rows: Sequence[int]) -> "Grid":
        return replace(
            self, rows=[self.rows[row] for row in rows], lines=[self.lines[row] for row in rows]
        )

    def skipped(self, rows: Sequence[int], what: str) -> list[str]:
        """A note, if any of the rows were left out."""
        if not rows:
            return []
        text = quote(" ".join(filled(self.rows[rows[0]])))
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        return [f"Skipped {what}: {self.locate(rows[0])} ({text}){more}."]

    def table(self, columns: list[Column], notes: list[str]) -> Table:
        locate = locator(self.source, self.lines, self.unit)
        return Table(self.source, columns, locate, notes, self.separator)


def locator(source: str, lines: Sequence[int], unit: str = "line") -> Callable[[int], str]:
    """A table's `locate`. `lines` has each row's number in the source."""
    return lambda row: f"{source}, {unit} {lines[row]}"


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
    return InputError(f"{source} has no rows of data.")
