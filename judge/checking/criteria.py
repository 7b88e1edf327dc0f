"""The criteria that the judge knows. `formulas.py` has their arithmetic."""

from dataclasses import dataclass
from pathlib import Path

from judge.support.bundled import SUBMISSIONS

TOLERANCE = 0.001
"""Two splits that the criterion scores this close, in its own units, may tie or swap.

Rounding to four places can cost 0.0007 bits, where logarithms are to base 10 and are rounded too.
"""


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    formula: str
    is_impurity: bool = False
    """It measures one list of labels, and does not score a split."""

    @property
    def path(self) -> Path:
        """The shipped submission that defines `calc_score`, or an impurity under its own name."""
        return SUBMISSIONS / ("impurities" if self.is_impurity else "") / f"{self.name}.py"


CRITERIA = {
    criterion.name: criterion
    for criterion in (
        Criterion(
            "info_gain",
            "information gain",
            "the node's entropy, minus each group's entropy weighted by its share of the rows, "
            "where entropy is −Σ p × log2(p) over the classes' shares p",
        ),
        Criterion(
            "gain_ratio",
            "gain ratio",
            "information gain divided by the split information, which is −Σ w × log2(w) over the "
            "groups' shares w of the rows; 0 where all rows are in one group",
        ),
        Criterion(
            "gini",
            "Gini gain",
            "the node's Gini impurity, minus each group's weighted by its share of the rows, "
            "where Gini impurity is 1 − Σ p² over the classes' shares p",
        ),
        Criterion(
            "misclassification",
            "misclassification gain",
            "the node's error, minus each group's error weighted by its share of the rows, "
            "where error is 1 minus the share of the commonest class",
        ),
        Criterion(
            "entropy",
            "entropy",
            "−Σ p × log2(p) over the classes' shares p of the labels, where 0 × log2(0) is 0",
            is_impurity=True,
        ),
        Criterion(
            "gini_impurity",
            "Gini impurity",
            "1 − Σ p² over the classes' shares p of the labels",
            is_impurity=True,
        ),
    )
}
SPLIT_CRITERIA = {name: each for name, each in CRITERIA.items() if not each.is_impurity}
"""Those that can grow a tree."""
