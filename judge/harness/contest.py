"""From scores to the split that wins, by the original's rules for ties."""

from itertools import groupby
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from judge.harness.candidates import Candidates
from judge.harness.node import Contest, Split
from judge.harness.rand import Rand

Scores = NDArray[np.float64]

_ATTRIBUTE, _MAKES_PROGRESS = attrgetter("attribute"), attrgetter("makes_progress")


def choose(contest: Contest, rand: Rand) -> Split:
    """Break ties: first among each attribute's thresholds, then among the attributes.

    Both lists are in falling order, and every draw is made even where nothing is tied.
    """
    draws = rand.take(contest.draws + 1)
    if len(contest.winners) == 1:
        return contest.winners[0]
    finalists = []
    for _, group in groupby(contest.winners, _ATTRIBUTE):
        tied = list(group)
        finalists.append(tied[-1 - draws[tied[0].draw] % len(tied)])
    finalists.sort(reverse=True)  # By threshold, then by attribute.
    return finalists[draws[-1] % len(finalists)]


def hold_contests(candidates: Candidates, scores: Scores) -> list[Contest | None]:
    """Find each node's best splits. A node that cannot be divided has no contest."""
    divisible = candidates.divisible.tolist()
    contests = _best_of(candidates, scores, candidates.split_counts)
    stalled = {
        node: contest
        for node, contest in enumerate(contests)
        if divisible[node] and not any(map(_MAKES_PROGRESS, contest.winners))
    }
    if stalled:
        _add_fallbacks(candidates, scores, stalled)
    return [contest if can else None for contest, can in zip(contests, divisible, strict=True)]


def _add_fallbacks(candidates: Candidates, scores: Scores, stalled: dict[int, Contest]) -> None:
    attributes, nodes, _, useful = candidates.describe(np.arange(len(scores)))
    segments = attributes * len(candidates.sizes) + nodes
    useful_counts = np.bincount(segments[useful], minlength=len(candidates.split_counts))
    fallbacks = _best_of(candidates, np.where(useful, scores, np.nan), useful_counts)
    by_node = np.split(scores[nodes.argsort(kind="stable")], np.bincount(nodes).cumsum())
    for node, contest in stalled.items():
        contest.fallback = fallbacks[node]
        contest.scores = by_node[node].tobytes()


def _best_of(
    candidates: Candidates, scores: Scores, entrant_counts: NDArray[np.integer]
) -> list[Contest]:
    """Hold every node's contest. A split whose score is NaN takes no part."""
    table, node_count = candidates.table, len(candidates.sizes)
    filled = candidates.split_counts > 0
    bests = np.full(len(filled), -np.inf)
    bests[filled] = np.fmax.reduceat(scores, candidates.firsts[filled])
    by_attribute = bests.reshape(-1, node_count)
    by_attribute[:] = best = np.fmax.reduce(by_attribute, axis=0)
    winners = (scores == bests.repeat(candidates.split_counts)).nonzero()[0]

    draws = ((entrant_counts > 0).reshape(-1, node_count) & table.continuous[:, None]).cumsum(0)
    attributes, nodes, thresholds, progress = candidates.describe(winners)
    splits = zip(
        thresholds.tolist(),
        attributes.tolist(),
        (draws[attributes, nodes] * table.continuous[attributes] - 1).tolist(),
        progress.tolist(),
        strict=True,
    )
    contests = [Contest([], *pair) for pair in zip(best.tolist(), draws[-1].tolist(), strict=True)]
    for node, split in zip(nodes.tolist(), map(Split._make, splits), strict=True):
        contests[node].winners.append(split)
    return contests
