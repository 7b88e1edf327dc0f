"""Sending nodes' rows to their children."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from judge.harness.node import Node, Split
from judge.harness.ranks import RankedTable


def divide(table: RankedTable, choices: Sequence[tuple[Node, Split]]) -> list[list[Node]]:
    """The children of each node under its split. Rows keep their order."""
    sizes = np.array([len(node.rows) for node, _ in choices])
    rows = np.concatenate([node.rows for node, _ in choices])
    attributes = np.array([split.attribute for _, split in choices])
    thresholds = np.array([split.threshold for _, split in choices]).repeat(sizes)
    widths = np.where(table.continuous[attributes], 2, table.group_counts[attributes])
    ends = widths.cumsum()

    attribute_of = attributes.repeat(sizes)
    values = table.columns[attribute_of, rows]
    # Written as "not below", which sends a gap second.
    groups = np.where(table.continuous[attribute_of], ~(values < thresholds), values)
    child_of = groups.astype(np.intp) + (ends - widths).repeat(sizes)

    cells = child_of * table.class_count + table.labels[rows]
    counts = np.bincount(cells, minlength=ends[-1] * table.class_count).reshape(ends[-1], -1)
    # numpy's stable sort is a radix sort for narrow integers.
    rows = rows[child_of.astype(np.min_scalar_type(ends[-1])).argsort(kind="stable")]
    edges = pairwise([0, *counts.sum(axis=1).cumsum().tolist()])
    children = zip([rows[low:high] for low, high in edges], counts.tolist(), strict=True)

    families = []
    for (node, split), width in zip(choices, widths.tolist(), strict=True):
        unused = _without(table, node.unused, split.attribute) if split.discrete else node.unused
        families.append([Node(*next(children), unused, node.depth + 1) for _ in range(width)])
    return families


def _without(table: RankedTable, unused: bytes, attribute: int) -> bytes:
    place = int(table.discrete.searchsorted(attribute))
    return unused[:place] + b"\0" + unused[place + 1 :]
