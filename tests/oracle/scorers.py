"""The Python twins of scorers.cpp."""

import itertools
import math
import runpy
import zlib
from array import array

from tests.support import SUBMISSIONS

SHIPPED = ("info_gain", "gini", "gain_ratio", "misclassification", "starter")
BY_COUNTS = (*SHIPPED, "infinite")
NAMES = (*BY_COUNTS, "by_order", "stateful")


def by_order(groups):
    weighted = sum((label + 2) * i for group in groups for i, label in enumerate(group, 1))
    return weighted % 7 + all(groups)


def infinite(groups):
    return math.inf if groups[0].count(1) % 3 == 1 and all(groups) else -math.inf


def make(name):
    if name == "stateful":
        numbers = itertools.count(1)
        return lambda groups: next(numbers) ** 2 % 11
    if name in SHIPPED:
        return runpy.run_path(str(SUBMISSIONS / f"{name}.py"))["calc_score"]
    return {"by_order": by_order, "infinite": infinite}[name]


class Logged:
    """Keeps the digest that scorers.cpp keeps, and then wrecks its argument."""

    def __init__(self, scorer):
        self.scorer, self.digest = scorer, 1

    def __call__(self, groups):
        for group in groups:
            self.digest = zlib.adler32(array("b", [*group, 0]), self.digest)
        score = self.scorer(groups)
        groups[0].clear()
        groups.pop().sort()
        return score


def in_counts_form(scorer, labels=(-1, 1)):
    """The same floats as a list scorer that looks at counts alone."""

    def expand(counts):
        return [label for label, count in zip(labels, counts, strict=True) for _ in range(count)]

    def calc_scores(counts):
        return [scorer([expand(group) for group in split]) for split in counts.tolist()]

    return calc_scores
