"""Datasets written out by hand."""

import numpy as np

from judge.data.dataset import Attribute, Dataset


def table(columns, labels, values=None):
    """`values` gives the number of values of each discrete column, by its index."""
    attributes = tuple(
        Attribute(f"a{i}", tuple(map(str, range((values or {}).get(i, 0)))))
        for i in range(len(columns))
    )
    classes = tuple(map(str, range(max(2, max(labels) + 1))))
    cells = np.array(columns, dtype=float).T
    return Dataset("test", attributes, cells, np.array(labels, dtype=np.uint8), classes)
