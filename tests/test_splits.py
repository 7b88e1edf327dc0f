import random

import numpy as np
import pytest

from judge.harness.search.batches import group_attributes
from judge.harness.search.nodes import Nodes
from judge.harness.search.single import Candidates
from judge.harness.search.table import RankedTable
from judge.runner.worker.counts import count_batches
from judge.splits import groups_at, splits_of, sweep
from tests.tables import table


@pytest.mark.parametrize("distinct_values", [2, 7, 40, 1000])
def test_every_layout_agrees_with_filtering_the_rows(distinct_values):
    rng = random.Random(distinct_values)
    column, labels = rng.choices(range(distinct_values), k=300), rng.choices(range(3), k=300)
    rows = np.array(rng.sample(range(300), 200))
    expected = [
        [[labels[row] for row in rows if (column[row] > value) == side] for side in (False, True)]
        for value in sorted({column[row] for row in rows})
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
