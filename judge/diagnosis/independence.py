"""Whether a counts scorer keeps its promise, that each score depends on its own split alone."""

from math import isclose

from judge.runner.session import Session
from judge.splits import class_labels
from judge.verdicts import Failure, Verdict

HINT = (
    "One call holds the splits of many nodes, so take a split's totals from its own counts, as "
    "counts.sum(axis=1) does. Use no randomness, and keep nothing between calls."
)


def check_independence(session: Session, class_count: int) -> None:
    """Raise a `WA` failure if a split's score changes with its company. The calls do not count."""
    low, *_, high = labels = class_labels(class_count)
    split = [[*labels, high, high, high], [*labels, low]]
    others = [[[*labels, *[low] * size], [*labels] * 3] for size in (7, 30)]
    try:
        [alone] = session.score_groups([split], class_count)
        _, among, _ = session.score_groups([others[0], split, others[1]], class_count)
    except Failure:
        if session.alive:
            return  # If it matters, the run will meet it on a split of its own.
        raise
    finally:
        session.calls = 0
    if not isclose(alone, among, rel_tol=1e-6, abs_tol=1e-6):
        message = f"one split scores {alone:.6g} alone, but {among:.6g} in a call with others"
        raise Failure(Verdict.WA, message, hint=HINT)
