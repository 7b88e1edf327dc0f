"""Each criterion's formula, and the wrong ones that students write, over arrays of counts."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge.checking.criteria import CRITERIA
from judge.checking.probes import Probes
from judge.harness.scorer import Scores

Array = NDArray[Any]
Impurity = Callable[[Array], Array]
"""From the classes' shares, along the last axis."""
WrongFormula = tuple[str, Scores]
"""Its mistake, and its values. NaN where it has none, as for a division by 0."""


def entropy(shares: Array) -> Array:
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def gini(shares: Array) -> Array:
    return np.asarray(1 - (shares**2).sum(axis=-1))


def error_rate(shares: Array) -> Array:
    return np.asarray(1 - shares.max(axis=-1))


_IMPURITY_OF = {
    "info_gain": entropy,
    "gain_ratio": entropy,
    "gini": gini,
    "misclassification": error_rate,
    "entropy": entropy,
    "gini_impurity": gini,
}

_WAYS_TO_TAKE_ONE_SHARE: list[Impurity] = [
    lambda shares: shares[..., :1],
    lambda shares: shares[..., -1:],
    lambda shares: shares.max(axis=-1, keepdims=True),
    lambda shares: _first_present(shares),
    lambda shares: _first_present(shares[..., ::-1]),
]


class Formula:
    """A criterion on the probes, part by part, so that any one part can be replaced."""

    def __init__(self, name: str, probes: Probes) -> None:
        self._name, self._probes, self._impurity = name, probes, _IMPURITY_OF[name]
        self._filled = probes.sizes > 0
        self._weights = probes.sizes / probes.rows[:, None]
        self._shares = probes.counts / np.maximum(probes.sizes, 1)[:, :, None]
        self._node_shares = probes.counts.sum(axis=1) / probes.rows[:, None]
        self._groups = self._impurity(self._shares) * self._filled

        self.node_term = self._impurity(self._node_shares)
        self.split_information = entropy(self._weights)
        self.values = np.nan_to_num(self._with_impurity(self._impurity))

    def wrong_formulas(self) -> Iterator[WrongFormula]:
        for mistake, impurity in self._wrong_impurities():
            yield mistake, self._with_impurity(impurity)
            if self._name == "gain_ratio":  # The denominator may share the faulty function.
                yield mistake, _over(self._gain_by(impurity), impurity(self._weights))
        if CRITERIA[self._name].is_impurity:
            return
        for mistake, remainder in self._wrong_remainders():
            yield mistake, self._from_gain(self.node_term - remainder)
        if self._name == "gain_ratio":
            yield from self._wrong_ratios()

    def _with_impurity(self, impurity: Impurity) -> Scores:
        if CRITERIA[self._name].is_impurity:
            return impurity(self._node_shares)
        return self._from_gain(self._gain_by(impurity))

    def _gain_by(self, impurity: Impurity) -> Scores:
        return impurity(self._node_shares) - self._weighted(impurity(self._shares))

    def _weighted(self, impurities: Array) -> Scores:
        return np.asarray((self._weights * impurities).sum(axis=1))

    def _from_gain(self, gain: Scores) -> Scores:
        return _over(gain, self.split_information) if self._name == "gain_ratio" else gain

    def _wrong_impurities(self) -> Iterator[tuple[str, Impurity]]:
        right = self._impurity
        yield "integer_division", _composed(right, np.floor)
        yield "integer_division", _composed(np.floor, right)
        for one_share in _WAYS_TO_TAKE_ONE_SHARE:
            yield "one_class", _composed(right, one_share)
        for places in (1, 2, 3):
            rounded = partial(_rounded, places=places)
            yield "coarse_scores", _composed(rounded, right)
            yield "coarse_scores", _composed(right, rounded)
            if right is entropy:  # With natural logarithms.
                yield "coarse_scores", _composed(partial(rounded, unit=1 / np.log(2)), right)

    def _wrong_remainders(self) -> Iterator[WrongFormula]:
        """What is subtracted from the node's impurity: rightly, the groups' weighted impurities."""
        groups, weights, filled = self._groups, self._weights, self._filled
        for divisor in (1, self._probes.widths, filled.sum(axis=1)):
            yield "unweighted", groups.sum(axis=1) / divisor
        yield "swapped_weights", ((1 - weights) * groups).sum(axis=1)

        every = np.arange(len(groups))
        first_filled, last_filled = filled.argmax(axis=1), filled.cumsum(axis=1).argmax(axis=1)
        for group in (0, self._probes.widths - 1, first_filled, last_filled):
            yield "one_group", (weights * groups)[every, group]
            yield "one_group", groups[every, group]  # It stands in for every group.

        # Shares that do not add up to 1 tell apart spellings that are otherwise equal.
        shares = self._shares * weights[:, :, None]
        spellings = [self._impurity(shares)]
        if self._impurity is gini:
            spellings.append((shares * (1 - shares)).sum(axis=2))
        for share in (shares[:, :, 0], shares[:, :, -1]):
            spellings.append(self._impurity(np.stack([share, 1 - share], axis=2)))
        for impurities in spellings:
            yield "node_denominator", self._weighted(impurities)

    def _wrong_ratios(self) -> Iterator[WrongFormula]:
        remainder, split_information = self._weighted(self._groups), self.split_information
        for outside in (0, self.node_term):
            yield "no_parent_term", outside - _over(remainder, split_information)
        # The last is the entropy of all the counts together.
        for denominator in (remainder, self._groups.sum(axis=1), remainder + split_information):
            yield "wrong_denominator", _over(self.node_term - remainder, denominator)


@cache
def formula_of(name: str, probes: Probes) -> Formula:
    return Formula(name, probes)


@cache
def wrong_formulas_of(name: str, probes: Probes) -> list[WrongFormula]:
    return list(formula_of(name, probes).wrong_formulas())


def _over(numerator: Array, denominator: Array) -> Scores:
    return numerator / np.where(denominator > 1e-9, denominator, np.nan)


def _first_present(shares: Array) -> Array:
    return np.take_along_axis(shares, (shares > 0).argmax(axis=-1, keepdims=True), axis=-1)


def _composed(outer: Impurity, inner: Impurity) -> Impurity:
    return lambda shares: outer(inner(shares))


def _rounded(numbers: Array, places: int, unit: float = 1) -> Array:
    """NaN for a number half-way, which goes up or down by the luck of its last bit."""
    steps = numbers / unit * 10**places
    return np.where(abs(steps % 1 - 0.5) < 1e-9, np.nan, steps.round() * unit / 10**places)
