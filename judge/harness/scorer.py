"""All that the harness knows of a submission."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from judge.splits import Splits

Scores = NDArray[np.float64]


class Scorer(Protocol):
    """Something that scores candidate splits. Larger is better, and no score is NaN."""

    @property
    def reads_counts(self) -> bool:
        """It promises that each score depends on that split's class counts alone."""

    def score(self, splits: Splits) -> Scores: ...
