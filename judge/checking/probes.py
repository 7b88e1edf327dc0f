"""The probes: the splits that a check tries, or for an impurity the lists. They never vary."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, combinations, pairwise
from math import comb
from random import Random

import numpy as np
from numpy.typing import NDArray

from judge.checking.examples import Table
from judge.harness.scorer import Scores
from judge.splits import Groups, class_labels

Mask = NDArray[np.bool_]
"""A yes or no for each probe."""
Pairs = NDArray[np.intp]
"""Two rows of probe numbers, such as the better split of each pair and the worse."""

_SEED = 1986
_REPEATED_ROWS = 8
"""Splits of nodes up to this size are tried again later, with their labels in another order."""
_SHUFFLED_ROWS = 40
"""Larger nodes have their labels in a few runs, so that a call fits on a line."""
_LARGE_LISTS = 200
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


class Probes:
    """With `groups` 1, each is one list of labels, and all are treated as one node."""

    def __init__(self, classes: int, groups: int, at_home: bool) -> None:
        """`at_home` leaves out some nodes, where students are given a value for each probe."""
        self.class_count, self.group_count, self.at_home = classes, groups, at_home
        calls = _calls(classes, groups)
        if at_home:
            calls = [call for call in calls if not _is_withheld(sum(map(sum, call[0])))]
        self.cases = [case for _, case in calls]
        """The submission's arguments, in the order of the calls."""

        padding = [[0] * classes]
        self.counts = np.array([table + padding * (groups - len(table)) for table, _ in calls])
        self.widths = np.array([len(case) for case in self.cases])
        self.sizes = self.counts.sum(axis=2)
        self.rows = self.sizes.sum(axis=1)
        self.real: Mask = (self.sizes.max(axis=1) < self.rows) | (groups == 1)
        """False for a one-sided split, which leaves all rows in one group."""
        self.has_empty_group: Mask = np.count_nonzero(self.sizes, axis=1) < self.widths
        self.classes_in_group = np.count_nonzero(self.counts, axis=2)
        self.lacks_a_class: Mask = ((self.classes_in_group < classes) & (self.sizes > 0)).any(
            axis=1
        )
        """Whether a group has rows, but none of some class."""
        self.has_pure_group: Mask = (self.classes_in_group == 1).any(axis=1)
        self.smallest_group = self.sizes.min(axis=1, where=self.sizes > 0, initial=self.sizes.max())

        totals = np.column_stack([self.rows, self.counts.sum(axis=1)]) * (groups > 1)
        numbers = {node: n for n, node in enumerate(sorted(set(map(tuple, totals.tolist()))))}
        self.node = np.array([numbers[tuple(node)] for node in totals.tolist()])
        """Which node each probe splits. The smallest nodes have the lowest numbers."""

    @cached_property
    def withheld(self) -> Mask:
        """Those for which students are given no value of a teacher's own criterion."""
        return np.array(list(map(_is_withheld, self.rows.tolist())))

    @cached_property
    def has_equal_sizes(self) -> Mask:
        return _has_repeat(self.sizes)

    @cached_property
    def has_equal_counts(self) -> Mask:
        """Of two classes, in a group or in the node."""
        in_a_group = _has_repeat(self.counts).any(axis=1)
        return np.asarray(in_a_group | _has_repeat(self.counts.sum(axis=1)))

    @cached_property
    def pairs(self) -> Pairs:
        """Every two splits of one node, both ways round, the smallest node first."""
        if self.group_count == 1:
            return np.empty((2, 0), dtype=np.intp)
        nodes = np.split(self.node.argsort(kind="stable"), np.bincount(self.node).cumsum()[:-1])
        return np.hstack([(node.repeat(len(node)), np.tile(node, len(node))) for node in nodes])

    @cached_property
    def reordered(self) -> Pairs:
        """Probes that differ in the order of their labels at most, the earlier first."""
        firsts: dict[tuple[int, bytes], int] = {}
        keys = zip(self.widths.tolist(), map(np.ndarray.tobytes, self.counts), strict=True)
        pairs = [(firsts.setdefault(key, probe), probe) for probe, key in enumerate(keys)]
        return np.array([(first, later) for first, later in pairs if first != later]).T

    @cached_property
    def repeated(self) -> Pairs:
        """Probes that are the very same call, the earlier first."""
        same = [self.cases[first] == self.cases[later] for first, later in self.reordered.T]
        return self.reordered[:, same]

    def least_in_node(self, values: Scores) -> Scores:
        """For each probe, the least value that a real split of its node has."""
        least = np.full(self.node.max() + 1, np.inf)
        np.fmin.at(least, self.node[self.real], values[self.real])
        return least.take(self.node)


_probes = cache(Probes)


def probes_for(classes: int, groups: int, at_home: bool = False) -> Probes:
    return _probes(classes, groups, at_home)


def _is_withheld(rows: int) -> bool:
    return rows > _REPEATED_ROWS and rows % 3 == 1


def _has_repeat(numbers: np.ndarray) -> Mask:
    """Whether two numbers along the last axis are equal, and not 0."""
    ordered = np.sort(numbers, axis=-1)
    return np.asarray(((np.diff(ordered) == 0) & (ordered[..., 1:] > 0)).any(axis=-1))


def _calls(classes: int, groups: int) -> list[tuple[Table, Groups]]:
    """Small probes come first, so that a crash is met on one. Then the nodes are mixed, so that
    anything kept from one call to the next moves a node's splits apart."""
    random, labels = Random(_SEED), class_labels(classes)
    small = _small_tables(classes, max(2, groups), random)
    large = _large_tables(classes, max(2, groups), random)
    if groups == 1:
        small, large = _lists_in(small), random.sample(_lists_in(large), _LARGE_LISTS)
    mixed = [table for table in small if sum(map(sum, table)) <= _REPEATED_ROWS] + large
    random.shuffle(mixed)
    # As in a run, a real split is met before one with an empty group.
    small.sort(key=lambda table: (len(table), sum(map(sum, table)), not all(map(any, table))))
    mixed.sort(key=len)
    return [(table, _in_order(table, labels)) for table in small] + [
        (table, _disordered(_in_order(table, labels), random)) for table in mixed
    ]


def _lists_in(tables: list[Table]) -> list[Table]:
    """Each of their groups and nodes once, as a table of one group."""
    lists = [counts for table in tables for counts in (*table, map(sum, zip(*table, strict=True)))]
    return [[list(counts)] for counts in dict.fromkeys(map(tuple, lists)) if any(counts)]


def _in_order(table: Table, labels: tuple[int, ...]) -> Groups:
    groups: Groups = [[] for _ in table]
    for group, counts in zip(groups, table, strict=True):
        for label, count in zip(labels[::-1], counts[::-1], strict=True):
            group += [label] * count
    return groups


def _disordered(groups: Groups, random: Random) -> Groups:
    if sum(map(len, groups)) > _SHUFFLED_ROWS:
        turns = [random.randint(0, len(group)) for group in groups]
        return [group[turn:] + group[:turn] for group, turn in zip(groups, turns, strict=True)]
    for group in groups:
        random.shuffle(group)
    return groups


def _small_tables(classes: int, groups: int, random: Random) -> list[Table]:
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


def _large_tables(classes: int, groups: int, random: Random) -> list[Table]:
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
    return [count if label == kept else 0 for label, count in enumerate(_any(totals, random))]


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
    *before, whole = accumulate(weights, initial=0.0)
    edges = [round(total * weight / whole) for weight in before]
    return [high - low for low, high in pairwise([*edges, total])]


def _less(totals: list[int], counts: list[int]) -> list[int]:
    return [total - count for total, count in zip(totals, counts, strict=True)]
