"""Growing one decision tree: split the rows in the best way, then do the same in each group."""

from __future__ import annotations

from collections.abc import Iterator

from judge.harness.node import Node
from judge.harness.plan import Plan
from judge.harness.pruning import is_significant
from judge.harness.rand import Rand
from judge.harness.stall import Stalls
from judge.harness.ties import break_ties, vote
from judge.harness.tree import Tree, TreeNode

Call = Iterator["Call"]
"""A function that writes `yield f(x)` where it would call itself. See `_run`."""


def grow(root: Node, plan: Plan, rand: Rand, stalls: Stalls) -> Tree:
    """Depth first and first child first, which is the order in which the original draws."""
    tree: Tree = []

    def add_subtree(node: Node, depth: int) -> Call:
        size = sum(node.counts)
        pure = size in node.counts
        too_small = size < plan.min_samples_split
        too_deep = depth == plan.max_depth
        if pure or too_small or too_deep:
            return add_leaf(node)

        best = node.best_splits()
        if best is None:  # The rows agree on every attribute.
            return add_leaf(node)

        split = break_ties(stalls.review(best), rand)
        children = node.children(split)
        if not split.makes_progress:
            stalls.count_one_sided()
        elif plan.prune == "chi2" and not is_significant([c.counts for c in children if c]):
            return add_leaf(node)

        places: list[int] = []
        threshold = None if split.discrete else split.threshold
        tree.append(TreeNode(node.counts, -1, split.attribute, threshold, places))
        empty_leaves: dict[int, int] = {}
        for child in children:
            if child:
                places.append(len(tree))
                yield add_subtree(child, depth + split.makes_progress)
            else:
                places.append(add_empty_leaf(node, empty_leaves))

    def add_leaf(node: Node) -> None:
        tree.append(TreeNode(node.counts, vote(node.counts, rand)))

    def add_empty_leaf(parent: Node, places: dict[int, int]) -> int:
        """An empty group votes with its parent's rows. Those that agree share one leaf."""
        label = vote(parent.counts, rand)
        if label not in places:
            places[label] = len(tree)
            tree.append(TreeNode([0] * len(parent.counts), label))
        return places[label]

    _run(add_subtree(root, depth=0))
    return tree


def _run(call: Call) -> None:
    """Recursion on a stack of our own, since a tree can be deeper than Python's allows."""
    stack = [call]
    while stack:
        if inner := next(stack[-1], None):
            stack.append(inner)
        else:
            stack.pop()
