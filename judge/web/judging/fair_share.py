"""Whose test runs next. Whoever has used the cores least lately goes first.

A party is a student or a group, or all hidden tests, or all rejudges. It is charged for each second
that it holds a core, so sleeping on one is no cheaper than computing.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

HALF_LIFE_SECONDS = 30.0
LEAD_SECONDS = 1.0
"""A test yields once its party has used this much more than one that waits."""
_LEAD_SECONDS_PER_TEAM, _MOST_LEAD_SECONDS = 0.05, 5.0
"""It is more in a rush, or an endless loop would wait for everybody just before its verdict."""
_CLASS_WEIGHT_PER_TEAM = 3
_MOST_CLASS_WEIGHT = 24
"""Work for the whole class counts as several students, but must not take over in a rush."""
_FORGOTTEN_SECONDS = 0.001

Party = str | int
"""A team's key, or the priority of the work that is done for the whole class."""


class Begun(Protocol):
    """A test that is running or paused."""

    @property
    def party(self) -> Party: ...
    @property
    def is_paused(self) -> bool: ...
    @property
    def seconds(self) -> float: ...


B = TypeVar("B", bound=Begun)


@dataclass(frozen=True)
class Turn(Generic[B]):
    party: Party
    resume: B | None
    """None if the party's next test is to begin."""
    pause: B | None
    """It yields its core."""
    drop: B | None
    """It yields its memory too, and begins again later."""


class FairShare:
    def __init__(self, cores: int, places: int) -> None:
        """`places` is how many tests may be in memory, running or paused."""
        self._cores, self._places = cores, places
        self.used: dict[Party, float] = {}
        self._dropped: set[Party] = set()
        """These wait for a free place. Otherwise long tests could drop each other for ever."""

    def charge(self, party: Party, seconds: float) -> None:
        self.used[party] = self.used.get(party, 0) + seconds

    def forget(self, seconds: float) -> None:
        """This much time has passed."""
        kept = 0.5 ** (seconds / HALF_LIFE_SECONDS)
        self.used = {p: used * kept for p, used in self.used.items() if used > _FORGOTTEN_SECONDS}

    def next_turn(self, begun: Sequence[B], waiting: Collection[Party]) -> Turn[B] | None:
        """`waiting` are the parties that have a test to begin. The first of equals goes first."""
        self._dropped.intersection_update(waiting)
        counts = Counter(test.party for test in begun)
        teams = sum(isinstance(party, str) for party in {*counts, *waiting})
        class_weight = min(max(1, teams * _CLASS_WEIGHT_PER_TEAM), _MOST_CLASS_WEIGHT)
        lead = min(max(LEAD_SECONDS, teams * _LEAD_SECONDS_PER_TEAM), _MOST_LEAD_SECONDS)

        def used(party: Party) -> float:
            return self.used.get(party, 0) / (1 if isinstance(party, str) else class_weight)

        running = [test for test in begun if not test.is_paused]
        paused = {test.party: test for test in begun if test.is_paused}
        pause = None
        if len(running) >= self._cores:
            pause = max(running, key=lambda test: (used(test.party), -test.seconds))
        ready = [*paused, *(party for party in waiting if counts[party] < self._cores)]
        for party in sorted(ready, key=used):
            if pause and used(pause.party) <= used(party) + lead:
                return None
            if party in paused or len(begun) < self._places:
                self._dropped.discard(party)
                return Turn(party, paused.get(party), pause, None)
            # Dropping wastes work, so it takes a wide lead, and the least work is what goes.
            stopped = [test for test in begun if test.is_paused or test is pause]
            heavy = [test for test in stopped if used(test.party) > 2 * used(party) + lead]
            if heavy and party not in self._dropped:
                drop = min(heavy, key=lambda test: test.seconds)
                self._dropped.add(drop.party)
                return Turn(party, None, pause, drop)
        return None
