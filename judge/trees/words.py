"""A tree's numbers in the dataset's own words: columns, values, levels and classes."""

from collections.abc import Sequence
from functools import cache
from math import ceil

import numpy as np
from numpy.typing import NDArray

from judge.data.dataset import Dataset
from judge.support.terminal import plain

_LONGEST_NAME = 60
_MOST_LISTED = 8


def one_line(text: str, longest: int = _LONGEST_NAME) -> str:
    """Shortened in the middle, since long names tend to differ at their ends."""
    # XML forbids these two characters, even escaped.
    text = plain(" ".join(text.split())).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    half = (longest - 1) // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[-half:]}"


def some(items: Sequence[str], joint: str = "and") -> str:
    if len(items) > _MOST_LISTED:
        return f"{', '.join(items[:3])} {joint} {len(items) - 3:,} more"
    return ", ".join(items)


class Words:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.classes = [one_line(name) for name in dataset.classes]
        self.columns = [one_line(attribute.name) for attribute in dataset.attributes]
        self._distinct = cache(self._find_distinct)

    def counts(self, counts: Sequence[int]) -> str:
        """`3 yes, 2 no`, or `3 × -1, 2 × 1` where a name could be read as part of its count."""
        sign = " " if all(name[:1].isalpha() for name in self.classes) else " × "
        pairs = zip(counts, self.classes, strict=True)
        return some([f"{n}{sign}{name}" for n, name in pairs if n]) or "no training rows"

    def values(self, attribute: int, groups: Sequence[int]) -> str:
        """What a discrete attribute must be for these groups: `= red, green`."""
        values = self._dataset.attributes[attribute].values
        return "= " + some([one_line(values[group]) for group in groups], "or")

    def sides(self, attribute: int, threshold: float) -> tuple[str, str]:
        """What it must be for the first group, and for the second: `< 2.5` and `>= 2.5`."""
        distinct = self._distinct(attribute)
        gap = " or missing" if np.isnan(distinct[-1]) else ""
        if scale := self._dataset.attributes[attribute].scale:
            level = one_line(scale[ceil(threshold) - 2])  # The highest of codes 1, 2… below it.
            return f"<= {level}", f"> {level}{gap}"

        # A midpoint such as 0.30000000000000004 is shortened only so that no row changes sides.
        below = distinct.searchsorted(threshold)
        for digits in (10, 15) if len(self._dataset) else (15,):  # An estimator keeps no rows.
            text = f"{threshold:.{digits}g}"
            if distinct.searchsorted(float(text)) == below:
                return f"< {text}", f">= {text}{gap}"
        if distinct.searchsorted(float(text), side="right") == below:
            return f"<= {text}", f"> {text}{gap}"
        return f"< {threshold!r}", f">= {threshold!r}{gap}"

    def _find_distinct(self, attribute: int) -> NDArray[np.float64]:
        return np.unique(self._dataset.cells[:, attribute])
