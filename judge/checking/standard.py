"""What a criterion demands of a submission's scores on the probes."""

from functools import cache

import numpy as np

from judge.checking.criteria import CRITERIA, TOLERANCE
from judge.checking.probes import Mask, Pairs, Probes
from judge.harness.contest import Scores
from judge.harness.stall import within_rounding

_FLOAT_NOISE = 1e-9
_ROUNDED_GAIN_ERROR_BITS = 5e-4
"""How far apart equal gains can come out if shares or entropies are rounded to four places."""


class Standard:
    """`values` are the criterion's scores. `tolerance` is in their units, and may vary by split."""

    def __init__(
        self, probes: Probes, values: Scores, tolerance: Scores | float = TOLERANCE
    ) -> None:
        self.probes, self.values = probes, values
        self.tolerance = np.broadcast_to(tolerance, values.shape)
        low, high = values - self.tolerance / 2, values + self.tolerance / 2
        better, worse = probes.pairs
        real, one_sided = probes.real[better], ~probes.real[worse]

        apart = low[better] > high[worse] + _FLOAT_NOISE * self.tolerance.min()
        self.ranked: Pairs = probes.pairs[:, real & ~one_sided & apart]
        """Real splits that are more than the tolerance apart."""

        pairs = probes.pairs[:, real & one_sided]
        least = probes.least_in_node(values)
        useful = values > least + self.tolerance
        self._useful = pairs[:, useful[pairs[0]]]
        # Only a threshold can win for ever, and the last one puts all rows in the first group.
        threshold = (probes.widths == 2) & (probes.sizes[:, 0] > 0)
        weakest = values <= least + _FLOAT_NOISE * self.tolerance
        self._weakest = pairs[:, weakest[pairs[0]] & threshold[pairs[1]]]

    def misranked(self, scores: Scores) -> Pairs:
        """Pairs of real splits that are tied or the wrong way round, the smallest node first."""
        better, worse = scores[self.ranked]
        return self.ranked[:, better <= worse]

    def lost_to_one_sided(self, scores: Scores) -> Pairs:
        """A one-sided split may have any score that beats no useful split and lets a tree end."""
        real, one_sided = scores[self._useful]
        lost = self._useful[:, real < one_sided], self._weakest[:, _stalls(*scores[self._weakest])]
        pairs = np.hstack(lost)
        return pairs[:, self.probes.rows[pairs[0]].argsort(kind="stable")]

    def accepts(self, scores: Scores) -> bool:
        return not (self.misranked(scores).size or self.lost_to_one_sided(scores).size)

    def differs(self, scores: Scores) -> Mask:
        """The real splits whose scores are not the criterion's own values."""
        return self.probes.real & ~np.isclose(scores, self.values, rtol=0, atol=self.tolerance)


@cache
def standard_of(name: str, probes: Probes) -> Standard:
    values = CRITERIA[name].calc_scores(probes.counts)
    if name != "gain_ratio":
        return Standard(probes, values)
    # Dividing by a very uneven split's information magnifies any rounding of the gain.
    split_information = np.where(probes.real, impurity("info_gain", probes.sizes), 1)
    magnified = _ROUNDED_GAIN_ERROR_BITS / split_information
    return Standard(probes, values, np.maximum(TOLERANCE, magnified))


def impurity(name: str, counts: np.ndarray) -> Scores:
    """Over the last axis. A group's impurity is what a perfect split of it would gain."""
    flat = counts.reshape(-1, counts.shape[-1])
    filled = flat.any(axis=1)
    perfect_splits = flat[filled, None, :] * np.eye(flat.shape[1], dtype=np.int64)
    impurities = np.zeros(len(flat))
    impurities[filled] = CRITERIA[name].calc_scores(perfect_splits)
    return impurities.reshape(counts.shape[:-1])


def _stalls(real: Scores, one_sided: Scores) -> Mask:
    """Whether a node with only these two splits earns `NO_SPLIT`."""
    return (one_sided > real) & ~within_rounding(real, one_sided)
