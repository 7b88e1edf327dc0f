"""Well-known wrong formulas. A submission that ranks splits as one does has made its mistake."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from judge.checking.criteria import CRITERIA, TOLERANCE
from judge.checking.probes import Pairs, Probes
from judge.checking.standard import impurity
from judge.harness.contest import Scores

Formulas = Iterator[tuple[str, Scores]]

_ZERO = 1e-9
_TELLING_ROWS = 16
"""Nodes up to this size tell the formulas apart, and are few enough to compare quickly."""


def formula_mistake(name: str, probes: Probes, scores: Scores) -> str | None:
    """The first formula that fits, unless the right one fits those splits too."""
    for mistake, (better, worse) in _rankings(name, probes):
        if (scores[better] > scores[worse]).all():
            return mistake
    return None


@cache
def _rankings(name: str, probes: Probes) -> list[tuple[str | None, Pairs]]:
    """For each formula, the pairs that it puts in order, among small splits in two."""
    telling = probes.real & (probes.widths == 2) & (probes.rows <= _TELLING_ROWS)
    pairs = probes.pairs[:, telling[probes.pairs].all(axis=0)]
    better, worse = (telling.cumsum() - 1)[pairs]
    counts = probes.counts[telling, :2]
    wrong = _wrong_ratios if name == "gain_ratio" else _wrong_gains
    formulas = [(None, CRITERIA[name].calc_scores(counts)), *wrong(name, counts)]
    # A reversed sign often comes on top of another mistake, which is then the one to name.
    formulas += [(m, -values) for m, values in formulas if m not in (None, "reversed_sign")]
    return [
        (mistake, pairs[:, values[better] > values[worse] + TOLERANCE])
        for mistake, values in formulas
    ]


def _wrong_gains(name: str, counts: np.ndarray) -> Formulas:
    sizes = counts.sum(axis=2)
    weights = sizes / sizes.sum(axis=1, keepdims=True)
    parent, impurities = impurity(name, counts.sum(axis=1)), impurity(name, counts)
    yield "reversed_sign", -CRITERIA[name].calc_scores(counts)
    yield "unweighted", parent - impurities.sum(axis=1)
    yield "unweighted", parent - impurities.mean(axis=1)
    yield "swapped_weights", parent - (weights[:, ::-1] * impurities).sum(axis=1)
    for group in (0, 1):
        yield "one_group", parent - weights[:, group] * impurities[:, group]
        yield "one_group", parent - impurities[:, group]
    yield "integer_division", parent - (weights * (impurities > 0)).sum(axis=1)
    if name == "misclassification":
        return

    shares = counts / sizes[:, :, None]
    for label in (0, -1):
        yield "one_class", -(weights * _term(name, shares[:, :, label])).sum(axis=1)
    node_shares = shares * weights[:, :, None]
    yield "node_denominator", -(weights * _term(name, node_shares).sum(axis=2)).sum(axis=1)


def _term(name: str, shares: Scores) -> Scores:
    """What one class adds to an impurity, give or take a constant."""
    return -shares * (shares if name == "gini" else np.log2(np.where(shares > 0, shares, 1)))


def _wrong_ratios(name: str, counts: np.ndarray) -> Formulas:
    sizes = counts.sum(axis=2)
    gain, split_information = (
        CRITERIA["info_gain"].calc_scores(counts),
        impurity("info_gain", sizes),
    )
    remainder = impurity("info_gain", counts.sum(axis=1)) - gain
    for mistake, wrong_gain in _wrong_gains("info_gain", counts):
        yield mistake, wrong_gain / split_information
    yield "no_parent_term", -remainder / split_information

    weights = sizes / sizes.sum(axis=1, keepdims=True)
    for denominator in (
        np.ones(len(gain)),  # Or anything that all of a node's splits share, like its entropy.
        impurity("info_gain", counts).sum(axis=1),
        impurity("info_gain", counts.reshape(len(counts), -1)),
        impurity("gini", sizes),
        1 + split_information,
        1 / split_information,
        *_term(name, weights).T,
    ):
        yield "wrong_denominator", gain / np.where(denominator > _ZERO, denominator, np.nan)
