"""What a criterion demands of a submission's scores. A score of NaN has been set aside."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from judge.checking.criteria import CRITERIA, Criterion
from judge.checking.formulas import formula_of
from judge.checking.probes import Mask, Pairs, Probes
from judge.checking.terms import TOLERANCE
from judge.harness.scorer import Scores
from judge.harness.stall import within_rounding
from judge.messages import Message

_FIRST_PAIRS = 5000
_FLOAT_NOISE = 1e-9
_ROUNDED_GAIN_ERROR_BITS = 5e-4
"""How far apart equal gains can come out if shares or entropies are rounded to four places."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """The order that a criterion's values put the splits of each node in."""

    probes: Probes
    values: Scores
    tolerance: Scores
    """For each probe, in the values' units."""

    @cached_property
    def pairs(self) -> Pairs:
        """Real splits that are more than the tolerance apart: the better, and the worse."""
        margin = np.where(self.probes.real, self.tolerance / 2, np.nan)
        low, high = self.values - margin, self.values + margin + _FLOAT_NOISE * self.tolerance.min()
        better, worse = self.probes.pairs
        return self.probes.pairs.compress(low.take(better) > high.take(worse), axis=1)

    def agrees_with(self, scores: Scores) -> bool:
        """Whether no pair is misranked. Most wrong answers fail on the first few."""
        stretches = self.pairs[:, :_FIRST_PAIRS], self.pairs
        return not any(np.less_equal(*scores.take(pairs)).any() for pairs in stretches)

    def misranked(self, scores: Scores) -> Pairs:
        """Pairs of real splits that are tied or the wrong way round, the smallest node first."""
        return self.pairs.compress(np.less_equal(*scores.take(self.pairs)), axis=1)

    def lost_to_one_sided(self, scores: Scores) -> Pairs:
        """A one-sided split must not beat a useful split, nor stall a tree where none is useful."""
        useful, weakest = self._against_one_sided
        real, one_sided = scores[weakest]
        stalls = (one_sided > real) & ~within_rounding(real, one_sided)
        pairs = np.hstack([useful[:, np.less(*scores[useful])], weakest[:, stalls]])
        return pairs[:, self.probes.rows[pairs[0]].argsort(kind="stable")]

    def differs(self, scores: Scores) -> Mask:
        """The real splits whose scores are not the values themselves."""
        return self.probes.real & (np.abs(scores - self.values) > self.tolerance)

    @cached_property
    def _against_one_sided(self) -> tuple[Pairs, Pairs]:
        probes = self.probes
        pairs = probes.pairs.compress(np.greater(*probes.real.take(probes.pairs)), axis=1)
        least = probes.least_in_node(self.values)
        useful = self.values > least + self.tolerance
        weakest = self.values <= least + _FLOAT_NOISE * self.tolerance
        # Only a threshold can win for ever, and the last one puts all rows in the first group.
        threshold = (probes.widths == 2) & (probes.sizes[:, 0] > 0)
        return pairs[:, useful[pairs[0]]], pairs[:, weakest[pairs[0]] & threshold[pairs[1]]]


@dataclass(frozen=True)
class Requirement:
    """A known criterion, or a teacher's reference, on a set of probes."""

    criterion: Criterion
    title: Message
    known: Criterion | None
    """The criterion that ranks splits as this does, and whose impurity is known."""
    ranking: Ranking
    exact: Ranking
    """Its own values. They differ from `ranking`'s for a known criterion in other units."""

    @property
    def name(self) -> str:
        return self.criterion.name

    @property
    def is_impurity(self) -> bool:
        return self.ranking.probes.group_count == 1

    def has_shape(self, scores: Scores) -> bool:
        """Whether it is the right formula, units and one-sided splits aside.

        All impurities put two classes' lists in one order, so an impurity must be proportional.
        """
        if not self.is_impurity:
            return self.ranking.agrees_with(scores)
        factor = best_factor(scores, self.ranking.values)
        return factor > 0 and not self.ranking.differs(scores / factor).any()

    def in_nearest_base(self, scores: Scores, bases: dict[str, float]) -> "Requirement":
        """`bases` has the size of one bit in each base that may stand for 2."""
        options = [self]
        for base, bit in bases.items():
            title = Message("criteria.to_base", criterion=self.title, base=base)
            exact = replace(self.exact, values=self.exact.values * bit)
            options.append(replace(self, title=title, exact=exact))
        misses = [np.count_nonzero(each.exact.differs(scores)) for each in options if bases]
        # An answer that is wrong nearly everywhere is shown against base 2.
        return options[np.argmin(misses)] if bases and min(misses) < misses[0] / 2 else self


@cache
def known_requirement(criterion: Criterion, probes: Probes) -> Requirement:
    formula = formula_of(criterion, probes)
    # Dividing by a very uneven split's information magnifies any rounding of the gain.
    magnified = _ROUNDED_GAIN_ERROR_BITS / np.where(probes.real, formula.divisor, 1)
    ranking = Ranking(probes, formula.values, np.maximum(TOLERANCE, magnified))
    return Requirement(criterion, criterion.title, criterion, ranking, ranking)


def criteria_for(probes: Probes) -> list[Criterion]:
    """The impurities, or else the criteria that score splits."""
    return [each for each in CRITERIA.values() if each.is_impurity == (probes.group_count == 1)]


def known_match(probes: Probes, scores: Scores) -> Criterion | None:
    for criterion in criteria_for(probes):
        known = known_requirement(criterion, probes)
        if known.has_shape(scores) and not known.ranking.lost_to_one_sided(scores).size:
            return criterion
    return None


def best_factor(scores: Scores, values: Scores) -> float:
    """What to multiply the values by, to come closest to the scores."""
    used = ~np.isnan(scores)
    return float(scores[used] @ values[used] / (values[used] @ values[used]))
