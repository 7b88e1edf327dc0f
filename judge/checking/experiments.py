"""Questions about a wrong submission that only running it again can answer."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from judge.checking.probes import Probes
from judge.checking.target import Target
from judge.diagnosis.many_classes import check_many_classes
from judge.harness.contest import Scores
from judge.runner.runners import Runner
from judge.verdicts import Failure

_RELABELLED_ROWS = 8


def varies(runner: Runner, probes: Probes, scores: Scores, pair: list[int]) -> bool:
    """Whether a new session gives these probes other scores than they had."""
    pair = pair[::-1]  # The worse first, or a kept best score would be what it was before.
    with suppress(Failure), runner.start() as session:
        again = [session.score_groups([probes.cases[p]], probes.class_count)[0] for p in pair]
        return not np.allclose(again, scores[pair], rtol=1e-6, atol=0)
    return False


def false_assumption(runner: Runner, targets: Sequence[Target]) -> str | None:
    """A mistake about what the function is given. It can end in a crash as well."""
    probes = targets[0].ranking.probes
    for mistake, shape in (
        ("two_classes_only", (probes.class_count, 2)),
        ("two_groups_only", (2, int(probes.widths.max()))),
    ):
        try:
            if max(shape) > 2:
                check_many_classes(runner, *shape)
        except Failure:
            return mistake
    return "zero_one_labels" if met_with_zeros(runner, targets) else None


def met_with_zeros(runner: Runner, targets: Sequence[Target]) -> Target | None:
    """The target that it meets on small splits, but only once the label −1 is written as 0."""
    probes = targets[0].ranking.probes
    tried = probes.real & (probes.widths == 2) & (probes.rows <= _RELABELLED_ROWS)

    def met_with(negative: int, class_count: int) -> Target | None:
        cases = [
            [[negative if label < 0 else label for label in group] for group in case]
            for case in compress(probes.cases, tried)
        ]
        scores = np.full(len(tried), np.nan)  # NaN is never misranked.
        with suppress(Failure), runner.start() as session:
            scores[tried] = session.score_groups(cases, class_count)
            return next((t for t in targets if not t.ranking.misranked(scores).size), None)
        return None

    # Only where there are three classes or more do the labels start at 0.
    met = met_with(0, 3) if probes.class_count == 2 else None
    return met if met and not met_with(-1, 2) else None
