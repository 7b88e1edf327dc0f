"""The limit on attempts. One that the judge failed to grade is free: it uses none of the limit."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class AttemptLimit:
    """
    >>> limit = AttemptLimit(2, are_free=[True, False, False])
    >>> limit.left, limit.allowed, limit.replaced
    (0, 3, [0])
    """

    most: int | None
    """None if there is no limit."""
    are_free: Sequence[bool]
    """For each attempt so far, from the oldest."""

    @property
    def left(self) -> int | None:
        return self.most and max(0, self.most - self.are_free.count(False))

    @property
    def allowed(self) -> int:
        """How many of them, from the first, were made while an attempt was left."""
        used = [place for place, is_free in enumerate(self.are_free) if not is_free]
        return used[self.most - 1] + 1 if self.most and self.left == 0 else len(self.are_free)

    @property
    def replaced(self) -> list[int]:
        """The places of the free attempts whose room within the limit has gone to a later one."""
        free = [place for place, is_free in enumerate(self.are_free) if is_free]
        return free[: max(0, len(self.are_free) - self.most)] if self.most else []
