"""The tables on which a call is compared with the solution. They never vary."""

from collections.abc import Iterator

import numpy as np

from judge.checking.criteria import CRITERIA
from judge.checking.formulas import Array, Formula
from judge.runner.values import Value
from judge.runner.worker.split_views import views_of_groups, views_of_table
from judge.splits import class_labels
from judge.submission.call import Call

_SEED = 1984
_ROWS = (5, 4, 1, 2, 3, 6, 7, 8, 10, 13, 17, 24, 40, 75, 160)
"""The first tables serve as the handout's examples."""
_TABLES_OF_EACH_SIZE, _CANDIDATES = 10, 800
_GAP = 0.003
"""Between the scores of two columns. Rounding to three places cannot close it."""


def table_inputs(call: Call, classes: int, groups: int) -> Iterator[dict[str, str]]:
    """For each table, the views that the call names, as Python."""
    random = np.random.RandomState(_SEED)  # Its numbers are the same in every version of numpy.
    written, names = call.label_values or class_labels(classes), call.inputs
    chooses = not call.sees_a_split and bool({"X", "table"} & set(names))
    for rows in _ROWS:
        others = 1 + rows // 3 if "indices" in names else 0
        labels, cells = _candidates(rows + others, classes, groups, random)
        for table in _usable(labels[:, :rows], cells[:, :, :rows], classes, groups, chooses):
            order = random.permutation(rows + others)
            y, columns = [written[n] for n in labels[table, order]], cells[table][:, order].tolist()
            indices, feature = np.flatnonzero(order < rows).tolist(), random.randint(len(columns))
            split = [[y[n] for n in indices if columns[feature][n] == g] for g in range(groups)]
            views = views_of_groups(names, split) | {"labels": [y[n] for n in indices]}
            views |= views_of_table(names, columns, y, feature, indices, lambda a: {"array": a})
            yield {name: Value(views[name]).code for name in names}


def _candidates(
    rows: int, classes: int, groups: int, random: "np.random.RandomState"
) -> tuple[Array, Array]:
    """`labels[table, row]` and `cells[table, column, row]`. Each class has its own odds."""

    def drawn(odds: Array) -> Array:
        edges = odds.cumsum(axis=-1)
        draws = random.random_sample((*odds.shape[:-1], 1)) * edges[..., -1:]
        return np.asarray((draws > edges).sum(axis=-1))

    count, columns = 2 * _CANDIDATES // max(classes, groups), 3 if rows < 12 else 4
    labels = drawn((0.2 + random.random_sample((count, 1, classes))).repeat(rows, axis=1))
    odds = random.random_sample((count, columns, classes, groups)) ** 2
    return labels, drawn(np.take_along_axis(odds, labels[:, None, :, None], axis=2))


def _usable(labels: Array, cells: Array, classes: int, groups: int, chooses: bool) -> list[int]:
    """The commonest class is never tied. Nor are two columns, if the call may choose among them."""
    in_class = labels[..., None] == np.arange(classes)
    totals = np.sort(in_class.sum(axis=1))
    usable = totals[:, -1] > totals[:, -2]
    telling = np.zeros(len(labels))
    if labels.shape[1] == _ROWS[0]:  # An example shows more if no column is constant.
        telling += (np.ptp(cells, axis=2).all(axis=1) & (totals[:, -2] > 1)) / 2
    if chooses:
        in_group = cells[:, :, None, :] == np.arange(groups)[:, None]
        counts = (in_group.astype(int) @ in_class[:, None]).reshape(-1, groups, classes)
        best = []
        for criterion in (each for each in CRITERIA.values() if not each.is_impurity):
            scores = Formula(criterion, counts, np.full(len(counts), groups)).values
            scores = scores.reshape(cells.shape[:2])
            usable &= np.diff(np.sort(scores))[:, -1] > _GAP
            best.append(scores.argmax(axis=1))
        # A table on which two criteria choose differently shows which one was written.
        for one in best:
            for other in best:
                telling[np.flatnonzero(usable & (one != other))[:1]] = 1
    chosen = np.flatnonzero(usable)
    return [int(n) for n in sorted(chosen, key=lambda n: -telling[n])[:_TABLES_OF_EACH_SIZE]]
