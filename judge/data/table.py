"""What every reader makes: named columns whose cells are not yet typed or coded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from judge.messages import GivenName, Message
from judge.sheets.cells import Key, is_gap, key, quote, text_of, tidy
from judge.sheets.grid import Grid, Locator
from judge.support.errors import InputError

Kind = Literal["discrete", "continuous"]
Numbers = NDArray[np.float64]

_LABEL_NAMES = {"class", "label", "target", "outcome", "survived"}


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
    why_left_out: Message | None = None

    @property
    def title(self) -> str:
        return self.name or GivenName.of(f"column {self.number}", self.mention)

    @property
    def mention(self) -> Message:
        """How a message names it."""
        if self.name:
            return Message("data.named_column", number=self.number, name=quote(self.name))
        return Message("data.column", number=self.number)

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
    locate: Locator
    notes: list[Message] = field(default_factory=list)
    separator: str = ""
    is_prepared: bool = False
    """Its last column is the label and all others are attributes, as in the harness format."""
    test_rows: int = 0
    """How many of the last rows came from other files than the training file."""
    validation_rows: int = 0
    """How many of those, from the first, came from a validation file."""
    guessed_encodings: frozenset[str] = frozenset([""])
    """Of the files that it came from. An empty name stands for a file that needed no guess."""
    libsvm_indices: range | None = None
    """The numbers that a LIBSVM file gives its attributes."""

    @classmethod
    def of(cls, grid: Grid, columns: list[Column], notes: list[Message]) -> "Table":
        return cls(grid.source, columns, grid.locate, notes, grid.separator)

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column_error(self, column: Column, problem: Message) -> InputError:
        return InputError(
            Message("data.bad_column", source=self.source, column=column.mention, problem=problem)
        )

    def cell_error(self, column: Column, cell: int | str, problem: Message) -> InputError:
        """An error that names a cell, given by its row or by its text."""
        texts = column.texts()
        row = cell if isinstance(cell, int) else texts.index(cell)
        place, text = self.locate(row), quote(texts[row])
        return InputError(
            Message("data.bad_cell", place=place, column=column.mention, text=text, problem=problem)
        )

    def select(self, keep: NDArray[np.bool_]) -> "Table":
        rows, from_other_files = np.flatnonzero(keep), keep[len(self) - self.test_rows :]
        return replace(
            self,
            columns=[column.select(keep) for column in self.columns],
            locate=lambda row: self.locate(int(rows[row])),
            test_rows=int(from_other_files.sum()),
            validation_rows=int(from_other_files[: self.validation_rows].sum()),
        )


def name_key(name: str) -> Key:
    """Equal for two spellings of a column's name, such as `sepal_length` and `Sepal Length`."""
    return key(name.replace("_", " "))


def names_label(text: str) -> bool:
    return tidy(text).casefold() in _LABEL_NAMES


def words_of(name: str) -> list[str]:
    """
    >>> words_of("PatientID"), words_of("five_year outcome.")
    (['patient', 'id'], ['five', 'year', 'outcome'])
    """
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())
