"""Which known criterion a submission is, or was meant to be."""

from collections.abc import Callable

import numpy as np

from judge.checking.experiments import met_with_zeros
from judge.checking.probe_tables import SMALL_ROWS
from judge.checking.probes import Probes
from judge.checking.target import Target, known_targets
from judge.checking.wrong_formulas import formula_mistake
from judge.harness.contest import Scores
from judge.runner.runners import Runner


def nearest(runner: Runner, probes: Probes, scores: Scores) -> Target:
    targets = known_targets(probes)
    plain = (probes.widths == 2) & (probes.rows <= SMALL_ROWS)
    tests: tuple[Callable[[Target], object], ...] = (
        lambda target: not target.ranking.misranked(scores).size,
        lambda target: not plain[target.ranking.misranked(scores)].all(axis=0).any(),
        lambda target: formula_mistake(target.name, probes, scores),
    )
    if found := next((target for test in tests for target in targets if test(target)), None):
        return found

    better, worse = probes.pairs
    preferred = probes.real[better] & probes.real[worse] & (scores[better] > scores[worse])
    better, worse = probes.pairs[:, preferred]

    def agreement(target: Target) -> int:
        values = target.ranking.values.round(9)
        return int(np.count_nonzero(values[better] > values[worse]))

    return met_with_zeros(runner, targets) or max(targets, key=agreement)
