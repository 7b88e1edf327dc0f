import random

import pytest

from judge.harness.candidates import Candidates
from judge.harness.node import Node
from judge.harness.ranks import RankedTable
from judge.runner.worker.counts import count_batches
from judge.splits import splits_of, sweep
from tests.tables import table


@pytest.mark.parametrize("distinct_values", [2, 7, 40, 1000])
def test_both_forms_agree_with_filtering_the_rows(distinct_values):
    rng = random.Random(distinct_values)
    column, labels = rng.choices(range(distinct_values), k=300), rng.choices(range(3), k=300)
    rows = rng.sample(range(300), 200)
    expected = [
        [[labels[row] for row in rows if (column[row] > value) == side] for side in (False, True)]
        for value in sorted({column[row] for row in rows})
    ]

    ranked, node = RankedTable(table([column], labels)), Node(rows, [], b"")
    assert list(sweep(Candidates(ranked, [node], with_order=True).splits())) == expected
    [counts] = count_batches(Candidates(ranked, [node], with_order=False).splits())
    assert counts.tolist() == [[[g.count(c) for c in range(3)] for g in s] for s in expected]


def test_given_splits_come_back_as_they_went_in():
    cases = [[[1, -1, 1], [], [-1]], [[], [-1, -1], [1]]]
    assert list(sweep(splits_of(cases))) == cases
