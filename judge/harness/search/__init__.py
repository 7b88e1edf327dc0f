"""Finding each node's best splits quickly. Nothing in here decides what a tree looks like.

sorted_data.py   the dataset, sorted once
single.py        one node at a time, for any scorer
ahead.py         a level at a time, for a counts scorer
nodes.py         such a level's nodes as arrays, and dividing them
batches.py       their candidate splits
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from judge.data.dataset import Dataset
from judge.harness.folds import Rows
from judge.harness.node import Node
from judge.harness.plan import Plan
from judge.harness.scorer import Scorer
from judge.harness.search.single import single_node
from judge.harness.search.sorted_data import ranked

_CELLS_TOGETHER = 1 << 20


@dataclass(frozen=True)
class Search:
    scorer: Scorer
    look_ahead: bool = False
    """Score nodes before the tree asks for them. For a counts scorer only."""
    threads: int = 1
    """How many trees to look ahead in at once."""

    def roots(self, dataset: Dataset, row_sets: Sequence[Rows], plan: Plan) -> Iterator[Node]:
        """A root for each set of rows. In looking ahead, small trees share their levels."""
        table = ranked(dataset)
        roots = [single_node(table, self.scorer, rows) for rows in row_sets]
        if not self.look_ahead:
            yield from roots
            return

        from judge.harness.search.ahead import LookAhead

        score = LookAhead(table, self.scorer, plan).score
        together = max(1, min(_CELLS_TOGETHER // dataset.cells.size, len(roots) // self.threads))
        shares = [roots[first : first + together] for first in range(0, len(roots), together)]
        if self.threads == 1:
            yield from chain.from_iterable(map(score, shares))
            return

        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(self.threads)
        try:
            yield from chain.from_iterable(pool.map(score, shares))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
