"""Finding each node's best splits quickly. Nothing in here decides what a tree looks like.

`single.py` goes one node at a time, for any scorer. `ahead.py` goes a level at a time, for a
counts scorer, with the help of `nodes.py` and `batches.py`. Both start from `sorted_data.py`.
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
            return iter(roots)

        from judge.harness.search.ahead import LookAhead

        score = LookAhead(table, self.scorer, plan).score
        together = max(1, min(_CELLS_TOGETHER // dataset.cells.size, len(roots) // self.threads))
        shares = [roots[first : first + together] for first in range(0, len(roots), together)]
        if self.threads == 1:
            return chain.from_iterable(map(score, shares))

        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(self.threads)
        scored = pool.map(score, shares)  # If it fails or is dropped, it cancels the rest.
        pool.shutdown(wait=False)
        return chain.from_iterable(scored)
