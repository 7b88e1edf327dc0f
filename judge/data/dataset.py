"""A table of labelled rows, as the harness sees it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Attribute:
    name: str
    values: tuple[str, ...] = ()
    """A discrete attribute's values, one for each group of its split. Empty if continuous."""
    scale: tuple[str, ...] = ()
    """An ordinal attribute's levels, low to high. It is continuous, with cells 1, 2, 3..."""

    @property
    def discrete(self) -> bool:
        return bool(self.values)


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    attributes: tuple[Attribute, ...]
    cells: NDArray[np.float64]
    """Rows × attributes: a finite number or NaN for a gap; if discrete, an index into `values`."""
    labels: NDArray[np.uint8]
    """Each row's index into `classes`."""
    classes: tuple[str, ...]
    """With two classes, the first reaches a submission as −1 and the second as 1."""
    label_name: str = "class"
    test_rows: int = 0
    """How many of the last rows came from a separate test file."""
    notes: tuple[str, ...] = ()
    """What a user should know about how the file was read."""

    def __len__(self) -> int:
        return len(self.labels)
