"""Which criterion a wrong submission was meant to be."""

import numpy as np

from judge.analysis.criteria import CRITERIA
from judge.analysis.probes import Probes
from judge.analysis.standard import standard_of
from judge.analysis.wrong_formulas import formula_mistake
from judge.harness.contest import Scores


def nearest(probes: Probes, scores: Scores) -> str:
    for name in CRITERIA:
        if not standard_of(name, probes).misranked(scores).size:
            return name
    for name in CRITERIA:
        # Information gain with any flaw at all would pass for gain ratio without its division.
        if formula_mistake(name, probes, scores) not in (None, "wrong_denominator"):
            return name

    better, worse = probes.pairs
    preferred = probes.real[better] & probes.real[worse] & (scores[better] > scores[worse])
    better, worse = probes.pairs[:, preferred]

    def agreement(name: str) -> int:
        values = standard_of(name, probes).values.round(9)
        return int(np.count_nonzero(values[better] > values[worse]))

    return max(CRITERIA, key=agreement)
