"""Gini gain, the criterion of CART: how far a split lowers the Gini impurity of the labels.

    Gain = Gini(node) − Σ |group| / |node| × Gini(group),   Gini = 1 − Σ p²

The impurity is the chance that two labels drawn from a group differ.
"""


def calc_score(label_groups: list[list[int]], classes: tuple[int, ...] = (-1, 1)) -> float:
    table = [[group.count(label) for label in classes] for group in label_groups if group]
    totals = [sum(column) for column in zip(*table, strict=True)]
    gain, node_size = gini(totals), sum(totals)
    for counts in table:  # Not `sum`, which rounds floats differently from Python 3.12 on.
        gain -= gini(counts) * (sum(counts) / node_size)
    return gain


def gini(counts: list[int]) -> float:
    return 1 - sum([count * count for count in counts]) / sum(counts) ** 2
