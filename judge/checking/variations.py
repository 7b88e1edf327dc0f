"""The ways to put every probe differently, to see whether that sets a mistake right."""

from collections.abc import Callable
from dataclasses import dataclass

from judge.runner import protocol
from judge.splits import Groups


@dataclass(frozen=True)
class Variation:
    change: Callable[[Groups], Groups] = list
    from_zero: bool = False
    """The changed labels start at 0, even where there are two classes."""
    given_as: str = ""
    alone: bool = False
    """In the counts form, each split has a call of its own."""
    twice: bool = False
    """The call is made twice running, and its score is how much the second adds to the first."""


def _for_minus_one(label: int) -> Variation:
    return Variation(
        lambda groups: [[label if each == -1 else each for each in group] for group in groups],
        from_zero=True,
    )


SORTED = Variation(lambda groups: list(map(sorted, groups)))
ZERO_FOR_MINUS_ONE, TWO_FOR_MINUS_ONE = _for_minus_one(0), _for_minus_one(2)
AS_ARRAYS = Variation(given_as=protocol.AS_ARRAYS)
AS_TEXT = Variation(given_as=protocol.AS_TEXT)
WATCHED = Variation(given_as=protocol.WATCHED)
ALONE = Variation(alone=True)
TWICE = Variation(twice=True)
