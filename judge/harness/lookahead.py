"""Guessing which nodes a tree will reach, so that a counts scorer can take many at once.

Where a node has one best split, its children are certain. Where splits tie, the draw is not known
yet, so the children under each are candidates, with a share of the node's chance.
"""

from collections.abc import Iterator, Sequence

from judge.harness.divide import Division
from judge.harness.node import Node, Split
from judge.harness.ranks import RankedTable
from judge.harness.stall import lost_by_rounding

# Work is measured in cells: one row of one attribute.
BATCH_CELLS = 1 << 18
ROUND_TRIP_CELLS = 10_000
NODE_CELLS = 300
MAX_ROWS_AHEAD = 8_000_000
"""Summed over levels. A very deep tree would otherwise hold the square of its rows."""


def batches(table: RankedTable, nodes: Sequence[Node]) -> Iterator[Sequence[Node]]:
    start = cells = 0
    for end, node in enumerate(nodes, start=1):
        cells += len(node.rows) * table.attribute_count + table.group_cells
        if cells >= BATCH_CELLS or end == len(nodes):
            yield nodes[start:end]
            start, cells = end, 0


def likely_children(table: RankedTable, level: Sequence[Node]) -> list[Node]:
    """Divide these scored nodes by their winners, and return the children worth scoring now."""
    owners: list[Node] = []
    splits: list[Split] = []
    chances: list[float] = []
    divided = []
    for node in level:
        choices = _possible_choices(node)
        # Dividing a large node in many ways would cost more than asking later.
        if choices and (
            len(choices) <= 4 or len(choices) * len(node.rows) <= ROUND_TRIP_CELLS / 10
        ):
            divided.append((node, choices, len(splits)))
            owners += [node] * len(choices)
            splits += choices
            chances += [node.chance / len(choices)] * len(choices)
    if not splits:
        return []

    division = Division(table, owners, splits)
    for node, choices, first in divided:
        node.ahead = division, choices, first
    distinct: dict[tuple[bytes, bytes], Node] = {}  # Tied splits often divide the rows alike.
    for owner, number, child in division.impure_children():
        twin = division.made[number] = distinct.setdefault(
            (child.rows.tobytes(), child.unused), child
        )
        twin.chance = chances[owner] + (0 if twin is child else twin.chance)
    return [child for child in distinct.values() if child.chance >= 1 or _pays(table, child)]


def _possible_choices(node: Node) -> list[Split]:
    contest = node.contest
    if contest and contest.fallback and lost_by_rounding(contest):
        contest = contest.fallback
    return [split for split in contest.winners if split.makes_progress] if contest else []


def _pays(table: RankedTable, node: Node) -> bool:
    """Whether the round trip that a guess may save outweighs the work that it may waste."""
    cells = len(node.rows) * table.attribute_count + table.group_cells + NODE_CELLS
    return node.chance * ROUND_TRIP_CELLS >= (1 - node.chance) * cells
