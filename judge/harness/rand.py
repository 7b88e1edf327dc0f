"""The original's randomness: glibc's `rand()` and libstdc++'s `random_shuffle`."""

from typing import Any

_LONG_LAG, _SHORT_LAG = 31, 3
_WARM_UP_DRAWS = 310


class Rand:
    """An additive-feedback generator: word[i] = word[i − 31] + word[i − 3], modulo 2³²."""

    def __init__(self, seed: int) -> None:
        seed = seed or 1
        words = [seed - (1 << 32) if seed >> 31 else seed]  # glibc keeps it in a signed word.
        while len(words) < _LONG_LAG:
            words.append(16807 * words[-1] % 2147483647)
        self._words = words[_SHORT_LAG:] + words[:_SHORT_LAG]
        self.take(_WARM_UP_DRAWS)

    def take(self, count: int) -> list[int]:
        """The next `count` values of `rand()`."""
        words = self._words
        for i in range(count):
            words.append((words[i] + words[-_SHORT_LAG]) & 0xFFFFFFFF)
        self._words = words[count:]
        return [word >> 1 for word in words[_LONG_LAG:]]

    def shuffle(self, items: list[Any]) -> None:
        for i, draw in enumerate(self.take(len(items) - 1) if items else (), start=1):
            j = draw % (i + 1)
            items[i], items[j] = items[j], items[i]
