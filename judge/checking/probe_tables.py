"""Which splits to try, as tables of counts: `table[group][class]`. They are always the same."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import comb
from random import Random

Table = list[list[int]]

SMALL_ROWS = 12
_MAX_SMALL_TABLES = 2000
_TABLES_PER_SAMPLED_SMALL_NODE = 60

# Rows, the first class's share of them, and how many splits to try. Errors of a few thousandths
# show where splits are many and close together; errors of scale show where the rows are many.
_SAMPLED_NODES = (
    (14, 0.5, 50),
    (16, 0.3, 50),
    (20, 0.6, 80),
    (24, 0.2, 70),
    (30, 0.5, 120),
    (37, 0.7, 80),
    (44, 0.9, 60),
    (54, 0.4, 80),
    (70, 0.55, 80),
    (100, 0.1, 60),
    (128, 0.5, 80),
    (200, 0.7, 60),
    (300, 0.45, 60),
    (400, 0.97, 40),
    (640, 0.35, 40),
    (1300, 0.55, 36),
    (2600, 0.4, 16),
    (6000, 0.6, 10),
)


def small_tables(classes: int, groups: int, random: Random) -> list[Table]:
    """Every split of every node up to 12 rows, or a sample of the sizes that have too many."""
    tables: list[Table] = []
    widths = range(2, groups + 1)
    for rows in range(2, SMALL_ROWS + 1):
        count = sum(comb(rows + width * classes - 1, rows) for width in widths)
        if len(tables) + count <= _MAX_SMALL_TABLES:
            for width in widths:
                tables += _every_table(rows, width, classes)
        else:
            for share in (0.3, 0.6):
                totals = _totals(rows, share, classes, random)
                tables += _sample(totals, groups, _TABLES_PER_SAMPLED_SMALL_NODE, random)
    return tables


def large_tables(classes: int, groups: int, random: Random) -> list[Table]:
    tables: list[Table] = []
    for rows, share, count in _SAMPLED_NODES:
        totals = _totals(rows, share, classes, random)
        even = [min(totals)] * classes  # Chance seldom gives a large group equal counts.
        tables += [*_sample(totals, groups, count, random), [even, _less(totals, even)]]
    return tables


def _every_table(rows: int, groups: int, classes: int) -> Iterator[Table]:
    """Stars and bars. A pure node is left out, since no tree splits one."""
    places = rows + groups * classes - 1
    for bars in combinations(range(places), groups * classes - 1):
        cells = [right - left - 1 for left, right in pairwise((-1, *bars, places))]
        table = [cells[start : start + classes] for start in range(0, len(cells), classes)]
        if rows not in map(sum, zip(*table, strict=True)):
            yield table


def _totals(rows: int, first_share: float, classes: int, random: Random) -> list[int]:
    """Dealt in twos, so that a node of even size has a split that gains exactly nothing."""
    if rows < 4:
        return [1, *[0] * (classes - 2), rows - 1]
    first = max(1, min(rows // 2 - 1, round(rows * first_share / classes)))
    twos = _deal(rows // 2 - first, [random.random() for _ in range(classes - 1)])
    totals = [2 * count for count in (first, *twos)]
    totals[-1] += rows - sum(totals)
    return totals


def _sample(totals: list[int], groups: int, count: int, random: Random) -> list[Table]:
    nothing, half = [0] * len(totals), [total // 2 for total in totals]
    tables = [[totals, nothing], [nothing, totals], [half, _less(totals, half)]]
    for turn in range(count - len(tables)):
        width = random.choice((2, groups, random.randint(2, groups)))
        first = _FIRST_GROUPS[turn % len(_FIRST_GROUPS)](totals, random)
        rest = [
            _deal(total, [random.random() ** 3 for _ in range(width - 1)])
            for total in _less(totals, first)
        ]
        table = [first, *map(list, zip(*rest, strict=True))]
        random.shuffle(table)
        tables.append(table)
    return tables


def _any(totals: list[int], random: Random) -> list[int]:
    return [random.randint(0, total) for total in totals]


def _pure(totals: list[int], random: Random) -> list[int]:
    kept = random.randrange(len(totals))
    return [count * (label == kept) for label, count in enumerate(_any(totals, random))]


def _nearly_pure(totals: list[int], random: Random) -> list[int]:
    return list(map(max, _pure(totals, random), _tiny(totals, random)))


def _tiny(totals: list[int], random: Random) -> list[int]:
    return [random.randint(0, min(total, 2)) for total in totals]


def _lopsided(totals: list[int], random: Random) -> list[int]:
    return _any([total // random.choice((4, 8, 16)) for total in totals], random)


def _half_the_rows(totals: list[int], random: Random) -> list[int]:
    counts = _any(totals, random)
    for label, total in enumerate(totals):
        counts[label] = max(0, min(total, counts[label] + sum(totals) // 2 - sum(counts)))
    return counts


def _telling(totals: list[int], random: Random) -> list[int]:
    """Most of one class, and little of the others."""
    counts, kept = _lopsided(totals, random), random.randrange(len(totals))
    counts[kept] = totals[kept] - counts[kept]
    return counts


_FIRST_GROUPS = (_any, _lopsided, _pure, _half_the_rows, _nearly_pure, _tiny, _telling, _any)


def _deal(total: int, weights: Sequence[float]) -> list[int]:
    edges = [round(total * sum(weights[:end]) / sum(weights)) for end in range(len(weights))]
    return [high - low for low, high in pairwise([*edges, total])]


def _less(totals: list[int], counts: list[int]) -> list[int]:
    return [total - count for total, count in zip(totals, counts, strict=True)]
