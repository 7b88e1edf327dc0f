"""Ties, which the original breaks with `rand()`.

Every draw moves the one stream that all the trees share. So it matters when a draw is made, as
much as what is done with it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import repeat

from judge.harness.node import BestSplits, Split
from judge.harness.rand import Rand


def break_ties(best: BestSplits, rand: Rand) -> Split:
    """Choose among each attribute's best thresholds, and then among the attributes.

    Each choice takes item `draw % length` of a list in falling order: by threshold, and then by
    attribute. Every continuous attribute takes a draw, and then the node does, tie or no tie.

    Here attributes 0 and 2 share the best score, and attribute 1 lost:

    >>> best = BestSplits([Split(1.5, 0), Split(4.5, 0), Split(3.0, 2)], continuous=[0, 1, 2])
    >>> Rand(1).take(4)
    [1804289383, 846930886, 1681692777, 1714636915]

    The first draw is odd, so attribute 0 takes item 1 of [4.5, 1.5]. The next two have nothing
    to decide. The last is odd too, and takes item 1 of [3.0, 1.5]:

    >>> break_ties(best, Rand(1)) == Split(1.5, 0)
    True
    """
    draws = rand.take(len(best.continuous) + 1)
    if len(best.splits) == 1:
        return best.splits[0]

    by_attribute: dict[int, list[Split]] = {}
    for split in sorted(best.splits, reverse=True):
        by_attribute.setdefault(split.attribute, []).append(split)
    finalists = [
        tied[draws[bisect_left(best.continuous, attribute)] % len(tied) if len(tied) > 1 else 0]
        for attribute, tied in by_attribute.items()
    ]
    finalists.sort(reverse=True)
    return finalists[draws[-1] % len(finalists)]


def vote(counts: list[int], rand: Rand) -> int:
    """The commonest class. Only a tie takes a draw.

    >>> vote([1, 5, 2], Rand(1))
    1
    >>> vote([4, 1, 4], Rand(1))  # The draw is odd: item 1 of the tied classes, [0, 2].
    2
    """
    most = max(counts)
    if counts.count(most) == 1:
        return counts.index(most)
    return next(votes(counts, rand))


def votes(counts: list[int], rand: Rand) -> Iterator[int]:
    """One vote after another on the same rows. A tied one takes its draw when it is asked for."""
    tied = commonest(counts)
    return repeat(tied[0]) if len(tied) == 1 else (tied[draw % len(tied)] for draw in rand)


def commonest(counts: list[int]) -> list[int]:
    most = max(counts)
    return [label for label, count in enumerate(counts) if count == most]
