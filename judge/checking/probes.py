"""The calls that a check makes, and which of them can be compared. Built once for each process."""

from functools import cache, cached_property
from itertools import groupby
from random import Random

import numpy as np
from numpy.typing import NDArray

from judge.checking.probe_tables import Table, large_tables, small_tables
from judge.harness.contest import Scores
from judge.runner.session import Session
from judge.splits import Groups, class_labels, splits_of

Mask = NDArray[np.bool_]
Pairs = NDArray[np.intp]
"""Two rows of probe numbers: the better split of each pair, and the worse."""

_SEED = 1986
_REPEATED_ROWS = 8
"""Splits of nodes up to this size are tried again later, with their labels in another order."""
_SHUFFLED_ROWS = 40
"""Larger nodes have their labels in a few runs, so that a call fits on a line."""


class Probes:
    def __init__(self, classes: int, groups: int) -> None:
        self.class_count = classes
        calls = _calls(classes, groups)
        self.cases = [case for _, case in calls]
        """The submission's arguments, in the order of the calls."""
        self._batches = [splits_of(list(run), classes) for _, run in groupby(self.cases, len)]

        padding = [[0] * classes]
        self.counts = np.array([table + padding * (groups - len(table)) for table, _ in calls])
        self.widths = np.array([len(case) for case in self.cases])
        self.sizes = self.counts.sum(axis=2)
        self.rows = self.sizes.sum(axis=1)
        self.real: Mask = self.sizes.max(axis=1) < self.rows
        """Whether a split has rows in more than one group. The others are one-sided."""

        nodes: dict[tuple[int, ...], list[int]] = {}
        for probe, totals in enumerate(self.counts.sum(axis=1).tolist()):
            nodes.setdefault(tuple(totals), []).append(probe)
        self.nodes = [np.array(nodes[totals]) for totals in sorted(nodes, key=sum)]
        self.pairs: Pairs = np.hstack(
            [(node.repeat(len(node)), np.tile(node, len(node))) for node in self.nodes]
        )
        """Every two splits of one node, both ways round, the smallest node first."""

    @cached_property
    def twins(self) -> Pairs:
        """Pairs of probes that differ in the order of their labels at most, the earlier first."""
        firsts: dict[tuple[int, bytes], int] = {}
        keys = zip(self.widths.tolist(), map(np.ndarray.tobytes, self.counts), strict=True)
        pairs = [(firsts.setdefault(key, probe), probe) for probe, key in enumerate(keys)]
        return np.array([(first, later) for first, later in pairs if first != later]).T

    def score(self, session: Session) -> Scores:
        return np.concatenate([session.score(batch) for batch in self._batches])

    def least_in_node(self, values: Scores) -> Scores:
        """For each probe, the least value that a real split of its node has."""
        least = np.empty(len(values))
        for node in self.nodes:
            least[node] = values[node].min(where=self.real[node], initial=np.inf)
        return least


@cache
def probes_for(classes: int, groups: int) -> Probes:
    return Probes(classes, groups)


def _calls(classes: int, groups: int) -> list[tuple[Table, Groups]]:
    """Small splits come first, so that a crash is met on one. Then the nodes are mixed, so that
    anything kept from one call to the next moves a node's splits apart."""
    random, labels = Random(_SEED), class_labels(classes)
    small = small_tables(classes, groups, random)
    mixed = [table for table in small if sum(map(sum, table)) <= _REPEATED_ROWS]
    mixed += large_tables(classes, groups, random)
    random.shuffle(mixed)
    tidy = [(table, _in_order(table, labels)) for table in sorted(small, key=len)]
    return tidy + [
        (table, _disordered(_in_order(table, labels), random)) for table in sorted(mixed, key=len)
    ]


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
