"""Small datasets in the harness format, with what a port gets wrong."""

import math

STYLES = (
    "ordinary",
    "heavy ties",
    "opposite twins",
    "constant columns",
    "only discrete",
    "one class",
    "adjacent doubles",
    "huge values",
)
_HUGE = [2.0**52 - 1, 2.0**52, 2.0**52 + 1, 2.0**53, 2.0**53 + 2, 1e17, 1.7e308, 1.1e308, 3.0]


def _neighbours(value, count):
    values = [value]
    while len(values) < count:
        values.append(math.nextafter(values[-1], math.inf))
    return values


def _pool(style, rng):
    """The values that one continuous column draws from."""
    if style == "heavy ties":
        return [-0.0, 0.0, 1.0, 2.0][: rng.randint(2, 4)]
    if style == "constant columns" and rng.random() < 0.6:
        return [rng.choice([0.0, 7.5])]
    if style == "adjacent doubles" and rng.random() < 0.6:
        return _neighbours(rng.choice([1.0, 0.3, -2.0, 0.0, 1e-310]), rng.randint(2, 5))
    if style == "huge values" and rng.random() < 0.6:
        return [rng.choice([1, 1, -1]) * value for value in rng.sample(_HUGE, 4)] + [0.0, 1.0] * 2
    return [round(rng.gauss(0, 3), 2) for _ in range(40)]


def random_dataset(style, rng):
    types = [int(style == "only discrete" or rng.random() < 0.25) for _ in range(rng.randint(1, 5))]
    pools = [[0, 1] if discrete else _pool(style, rng) for discrete in types]
    rows = [[rng.choice(pool) for pool in pools] for _ in range(rng.randint(20, 36))]
    labels = [1 if style == "one class" else rng.choice([-1, 1]) for _ in rows]
    if style == "opposite twins":
        rows, labels = rows + rows[:8], labels + [-label for label in labels[:8]]
    lines = [types, *([*row, label] for row, label in zip(rows, labels, strict=True))]
    return "".join(",".join(map(repr, line)) + "\n" for line in lines)
