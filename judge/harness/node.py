"""A node while its tree is growing, and the splits that compete for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from judge.harness.divide import Division

Rows = NDArray[np.intp]


class Split(NamedTuple):
    threshold: float
    """Rows below it go first. 0 for a discrete attribute, which matters only in a tie."""
    attribute: int
    draw: int
    """Which of the node's draws settles ties within this attribute; −1 if it is discrete."""
    makes_progress: bool
    """It is discrete, or has rows on both sides."""

    @property
    def discrete(self) -> bool:
        return self.draw < 0


@dataclass(slots=True)
class Contest:
    """The outcome of scoring a node's splits, before any tie is broken."""

    winners: list[Split]
    """The splits with the best score, by attribute and then by rising threshold."""
    best_score: float
    draws: int
    """How many continuous attributes have a threshold. Each uses up a draw."""
    fallback: Contest | None = None
    """Set when no winner makes progress: the contest among the splits that do."""
    scores: bytes = b""
    """Kept with a fallback, to tell whether the next visit brings the same ones."""


@dataclass(slots=True, eq=False)
class Node:
    rows: Rows
    counts: list[int]
    """How many rows there are of each class."""
    unused: bytes
    """For each discrete attribute, 1 until a split above has used it."""
    depth: int = 0
    """How many splits above have made progress."""
    scored: bool = False
    contest: Contest | None = None
    """None for a scored node that no split can divide."""
    chance: float = 1.0
    """Roughly how likely the tree is to reach a node that is scored ahead of time."""
    ahead: tuple[Division, list[Split], int] | None = None
    """Where it was divided ahead of time: by which splits, and the first one's index there."""
