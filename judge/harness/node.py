"""A node while its tree is growing: all that `grow` asks of the search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Split(NamedTuple):
    threshold: float
    """Rows below it go first. 0 for a discrete attribute, which matters only in a tie."""
    attribute: int
    discrete: bool = False
    makes_progress: bool = True
    """False for a threshold that leaves all the rows on one side."""
    handle: int = -1
    """For the search's own use."""


@dataclass(slots=True)
class BestSplits:
    """The splits of a node that have the best score, before any tie is broken."""

    splits: list[Split]
    continuous: Sequence[int]
    """The continuous attributes that had a threshold to score, in rising order."""
    stall: Stall | None = None
    """Set when none of the splits makes progress."""


class Stall(NamedTuple):
    """What `stall.py` needs when the best score goes only to splits that divide nothing."""

    best_score: float
    runners_up: BestSplits
    """The best of the splits that do make progress."""
    runner_up_score: float
    scores: bytes
    """Every split's score, packed, to tell whether the next visit brings the same ones."""


class Node(Protocol):
    counts: list[int]
    """How many rows it has of each class."""

    def best_splits(self) -> BestSplits | None:
        """Score every way to split the rows. None if they agree on every attribute."""

    def children(self, split: Split) -> Sequence[Node | None]:
        """One for each group, and None for an empty one.

        Rows keep their order, and a discrete attribute is not offered again below its split.
        """
