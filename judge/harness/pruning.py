"""Keeping a tree from fitting noise: a significance test, and reduced-error pruning."""

from dataclasses import replace

import numpy as np

from judge.data.dataset import Dataset
from judge.harness.folds import Rows, stratify
from judge.harness.plan import Plan
from judge.harness.rand import Rand
from judge.harness.ties import commonest, vote
from judge.harness.tree import Predictor, Tree, TreeNode

SIGNIFICANCE_LEVEL = 0.05
_ROUNDING = 1e-9  # Averages over tied votes are not exact.
VALIDATION_PARTS = 3
"""Reduced-error pruning sets aside one training row in this many."""


def is_significant(counts: list[list[int]]) -> bool:
    """Pearson's test that the class depends on the group. Every group must have rows.

    >>> is_significant([[9, 1], [1, 9]]), is_significant([[6, 4], [4, 6]])
    (True, False)
    """
    from scipy.special import chdtrc  # It takes a tenth of a second to import.

    observed = np.array(counts)
    observed = observed[:, observed.any(axis=0)]
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    freedom = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    statistic = ((observed - expected) ** 2 / expected).sum()
    return bool(freedom and chdtrc(freedom, statistic) < SIGNIFICANCE_LEVEL)


def set_aside(dataset: Dataset, rows: Rows, plan: Plan) -> tuple[Rows, Dataset | None]:
    """The training rows to grow on, in their order, and any rows to prune with."""
    if plan.prune not in ("pre", "post"):
        return rows, None
    if dataset.validation:
        return rows, dataset.validation
    validation = stratify(dataset, rows, VALIDATION_PARTS, Rand(plan.seed))[0]
    return rows[~np.isin(rows, validation)], dataset.select(validation)


def prune_before(tree: Tree, validation: Dataset, rand: Rand) -> Tree:
    """From the root down, stop at a split whose children alone get no more rows right than it."""
    as_leaf = _right_as_leaf(tree, _validation_counts(tree, validation))
    stops = {
        place
        for place, node in enumerate(tree)
        if node.children
        and not _is_one_sided(tree, node)
        and sum(as_leaf[child] for child in set(node.children)) <= as_leaf[place] + _ROUNDING
    }
    return _cut(tree, stops, rand)


def prune_after(tree: Tree, validation: Dataset, rand: Rand) -> Tree:
    """From the leaves up, replace a subtree with a leaf that gets at least as many rows right."""
    right = _right_as_leaf(tree, _validation_counts(tree, validation))
    stops = set()
    for place, node in reversed(list(enumerate(tree))):
        as_subtree = sum(right[child] for child in set(node.children))
        if as_subtree > right[place] + _ROUNDING:
            right[place] = as_subtree
        else:
            stops.add(place)
    return _cut(tree, stops, rand)


def _is_one_sided(tree: Tree, node: TreeNode) -> bool:
    return node.threshold is not None and not all(any(tree[c].counts) for c in node.children)


def _validation_counts(tree: Tree, validation: Dataset) -> list[list[int]]:
    counts = np.zeros((len(tree), len(validation.classes)), dtype=int)
    leaves = Predictor(tree).leaves(validation.cells)
    np.add.at(counts, (leaves, validation.labels), 1)
    for place in reversed(range(len(tree))):
        for child in set(tree[place].children):
            counts[place] += counts[child]
    return list(counts.tolist())


def _right_as_leaf(tree: Tree, validation_counts: list[list[int]]) -> list[float]:
    """How many validation rows each node would get right; on average, if its vote is tied."""
    right = []
    for node, seen in zip(tree, validation_counts, strict=True):
        labels = commonest(node.counts) if node.children else [node.label]
        right.append(sum(seen[label] for label in labels) / len(labels))
    return right


def _cut(tree: Tree, stops: set[int], rand: Rand) -> Tree:
    """Make leaves of these nodes, and drop what lies below them."""
    kept = {0}
    for place, node in enumerate(tree):
        if place in kept and place not in stops:
            kept.update(node.children)
    new_places = {old: new for new, old in enumerate(sorted(kept))}
    return [
        TreeNode(tree[old].counts, vote(tree[old].counts, rand))
        if tree[old].children and old in stops
        else replace(tree[old], children=[new_places[child] for child in tree[old].children] or ())
        for old in new_places
    ]
