"""The original's randomness: glibc's `rand()` and libstdc++'s `random_shuffle`."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

_LONG_LAG, _SHORT_LAG = 31, 3
_WARM_UP_DRAWS = 310
_BLOCK = 600


class Rand:
    """word[i] = word[i − 31] + word[i − 3], modulo 2³². A draw is a word without its last bit."""

    def __init__(self, seed: int) -> None:
        seed = seed or 1
        words = [seed - (1 << 32) if seed >> 31 else seed]  # glibc keeps it in a signed word.
        while len(words) < _LONG_LAG:
            words.append(16807 * words[-1] % 2147483647)
        self._words = np.array(words[_SHORT_LAG:] + words[:_SHORT_LAG]).astype(np.uint32)
        self._draws, self._taken = np.empty(0, dtype=np.uint32).data, 0
        self.take(_WARM_UP_DRAWS)

    def take(self, count: int) -> Sequence[int]:
        """The next `count` values of `rand()`."""
        if self._taken + count > len(self._draws):
            blocks = [self._next_block() for _ in range(count // _BLOCK + 1)]
            self._draws, self._taken = np.concatenate([self._draws[self._taken :], *blocks]).data, 0
        self._taken += count
        return self._draws[self._taken - count : self._taken]

    def shuffle(self, items: list[int]) -> None:
        for i, draw in enumerate(self.take(len(items) - 1) if items else (), start=1):
            j = draw % (i + 1)
            items[i], items[j] = items[j], items[i]

    def _next_block(self) -> NDArray[np.uint32]:
        words: NDArray[np.uint32] = np.einsum("i,ij", self._words, _block_weights())
        self._words = words[-_LONG_LAG:]
        return words >> np.uint32(1)


@cache
def _block_weights() -> NDArray[np.uint32]:
    """Words are only ever added, so each of the next is a fixed weighted sum of the last 31."""
    weights = np.eye(_LONG_LAG + _BLOCK, _LONG_LAG, dtype=np.uint32)
    for i in range(_LONG_LAG, len(weights)):
        np.add(weights[i - _LONG_LAG], weights[i - _SHORT_LAG], out=weights[i])
    return weights[_LONG_LAG:].T.copy()
