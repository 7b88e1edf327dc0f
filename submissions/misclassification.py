"""Misclassification gain: how far a split lowers the share of rows that a majority vote gets wrong.

    Gain = Error(node) − Σ |group| / |node| × Error(group),   Error = 1 − max p

It is 0 for every split that leaves each group's majority as the node's, however much purer the
groups have become. That is why trees are grown with entropy or Gini instead.
"""


def calc_score(label_groups: list[list[int]], classes: tuple[int, ...] = (-1, 1)) -> float:
    table = [[group.count(label) for label in classes] for group in label_groups]
    totals = [sum(column) for column in zip(*table, strict=True)]
    right_before = max(totals)
    right_after = sum(map(max, table))
    return (right_after - right_before) / sum(totals)
