import random
from itertools import pairwise

import numpy as np
import pytest

from judge.harness.search.batches import group_attributes
from judge.harness.search.nodes import Nodes
from judge.harness.search.single import Candidates
from judge.harness.search.sorted_data import RankedTable
from judge.runner.worker.counts import count_batches
from judge.splits import groups_at, splits_of, sweep
from tests.tables import table

AWKWARD = [
    -1.7e308,
    -1.1e308,
    1.0,
    1.0000000000000002,
    1.0000000000000004,
    2.0**52,
    1.1e308,
    1.7e308,
]


@pytest.mark.parametrize("pool", [range(2), range(7), range(40), range(1000), AWKWARD, AWKWARD[:6]])
def test_every_layout_agrees_with_filtering_the_rows(pool):
    rng = random.Random(len(pool))
    column, labels = rng.choices(pool, k=300), rng.choices(range(3), k=300)
    rows = np.array(rng.sample(range(300), 200))
    values = sorted(column[row] for row in rows)
    expected = [
        [
            [labels[row] for row in rows if (column[row] < (a + b) / 2) == side]
            for side in (True, False)
        ]
        for a, b in pairwise([*values, values[-1] + 1])
        if a != b
    ]
    ranked, unused = RankedTable(table([column], labels)), np.ones(0, dtype=bool)
    single = Candidates(ranked, rows, unused).splits
    assert list(sweep(single)) == expected

    [attributes] = group_attributes(ranked)
    batched = attributes.candidates(Nodes(rows, np.array([200]), unused[None], np.ones(1))).splits
    for splits in single, batched:
        [counts] = count_batches(splits)
        assert counts.tolist() == [[[g.count(c) for c in range(3)] for g in s] for s in expected]
        for index, groups in enumerate(expected):
            assert list(map(sorted, groups_at(splits, index))) == list(map(sorted, groups))


def test_given_splits_come_back_as_they_went_in():
    cases = [[[1, -1, 1], [], [-1]], [[], [-1, -1], [1]]]
    assert list(sweep(splits_of(cases))) == cases
