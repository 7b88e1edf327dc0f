"""The original's randomness: glibc's `rand()` and libstdc++'s `random_shuffle`."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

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
        start = np.array(words[_SHORT_LAG:] + words[:_SHORT_LAG]).astype(np.uint32)
        self._draws = chain.from_iterable(_blocks_of_draws(start))
        self.take(_WARM_UP_DRAWS)

    def __iter__(self) -> Iterator[int]:
        """The values of `rand()`, from wherever the stream has got to."""
        return self._draws

    def take(self, count: int) -> list[int]:
        return list(islice(self._draws, count))

    def shuffle(self, items: list[int]) -> None:
        for i, draw in zip(range(1, len(items)), self._draws, strict=False):
            j = draw % (i + 1)
            items[i], items[j] = items[j], items[i]


def _blocks_of_draws(words: NDArray[np.uint32]) -> Iterator[list[int]]:
    while True:
        words = np.einsum("i,ij", words[-_LONG_LAG:], _block_weights())
        yield (words >> 1).tolist()


@cache
def _block_weights() -> NDArray[np.uint32]:
    """Words are only ever added, so each of the next is a fixed weighted sum of the last 31."""
    weights = np.eye(_LONG_LAG + _BLOCK, _LONG_LAG, dtype=np.uint32)
    for i in range(_LONG_LAG, len(weights)):
        np.add(weights[i - _LONG_LAG], weights[i - _SHORT_LAG], out=weights[i])
    return weights[_LONG_LAG:].T.copy()
