"""How much of a score, or of a gap between two, could be noise."""

from collections.abc import Sequence
from math import atan, cos, exp, fsum, lgamma, log, pi, sin, sqrt
from statistics import NormalDist, fmean, variance

LEVEL = 0.05


def corrected_t_test(differences: Sequence[float], folds: int) -> float:
    """The two-sided p-value that the mean of these fold-by-fold differences is zero."""
    mean, error = fmean(differences), _corrected_error(differences, folds)
    if not error:
        return 0.0 if mean else 1.0
    return student_p_value(mean / error, len(differences) - 1)


def corrected_margin(scores: Sequence[float], folds: int) -> float:
    """Half the width of the confidence interval for the mean of these folds' scores."""
    low, high = 0.0, 16.0  # The quantile is largest, 12.7, at one degree of freedom.
    while high - low > 1e-9:
        t = (low + high) / 2
        low, high = (t, high) if student_p_value(t, len(scores) - 1) > LEVEL else (low, t)
    return high * _corrected_error(scores, folds)


def _corrected_error(values: Sequence[float], folds: int) -> float:
    """Nadeau and Bengio's standard error: √((1/n + test rows / training rows) × variance).

    Folds share training rows, so their scores are correlated. Without the second term, enough
    repeats would make any gap look significant.
    """
    return sqrt((1 / len(values) + 1 / (folds - 1)) * variance(values))


def student_p_value(t: float, freedom: int) -> float:
    """Both tails of Student's t. For whole degrees of freedom the middle is a finite series."""
    angle, odd = atan(abs(t) / sqrt(freedom)), freedom % 2
    series, term = 0.0, cos(angle) if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    middle = 2 / pi * (angle + sin(angle) * series) if odd else sin(angle) * series
    return max(0.0, 1 - middle)


def mcnemar_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value, from the test rows that only one of two got right."""
    n = wins + losses
    logs = (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) for k in range(min(wins, losses) + 1))
    return min(1.0, 2 * fsum(exp(ways - n * log(2)) for ways in logs))


def wilson_interval(share: float, rows: int) -> tuple[float, float]:
    """The confidence interval for a share of independent rows."""
    z = NormalDist().inv_cdf(1 - LEVEL / 2)
    centre = share + z * z / (2 * rows)
    margin = z * sqrt(share * (1 - share) / rows + (z / (2 * rows)) ** 2)
    return (centre - margin) / (1 + z * z / rows), (centre + margin) / (1 + z * z / rows)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, so that testing many gaps at once does not turn up false ones."""
    adjusted, running = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        running = max(running, (len(p_values) - rank) * p_values[place])
        adjusted[place] = min(1.0, running)
    return adjusted
