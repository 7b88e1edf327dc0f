"""Gini impurity: the chance that two labels drawn from a list, with replacement, differ.

    Gini = 1 − Σ p², over the classes' shares p of the labels

It is 0 for labels that are all the same, and 0.5 for two classes in equal numbers.
"""

from collections import Counter


def gini_impurity(labels: list[int]) -> float:
    if not labels:
        return 0.0
    return 1 - sum(count * count for count in Counter(labels).values()) / len(labels) ** 2
