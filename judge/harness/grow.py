"""Growing one decision tree: split the rows in the best way, then do the same in each group."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from judge.harness.node import Node
from judge.harness.plan import Plan
from judge.harness.pruning import is_significant
from judge.harness.rand import Rand
from judge.harness.stall import Stalls
from judge.harness.ties import break_ties, vote, votes
from judge.harness.tree import Tree, TreeNode

Call = Iterator["Call"]
"""A recursive function, which writes `yield f(x)` where it would call itself. See `_run`."""


@dataclass
class Builder:
    plan: Plan
    rand: Rand
    stalls: Stalls
    tree: Tree = field(default_factory=list)

    def build(self, root: Node) -> Tree:
        _run(self.grow(root, depth=0))
        return self.tree

    def grow(self, node: Node, depth: int) -> Call:
        """Add a subtree: depth first and first child first, as the original draws."""
        counts, plan = node.counts, self.plan
        size = sum(counts)
        if size in counts:  # Pure: one class has all the rows.
            return self.tree.append(TreeNode(counts, counts.index(size)))

        too_small, too_deep = size < plan.min_samples_split, depth == plan.max_depth
        if too_small or too_deep:
            return self.add_majority_leaf(counts)

        best = node.best_splits()
        if best is None:  # The rows agree on every attribute.
            return self.add_majority_leaf(counts)

        split = break_ties(self.stalls.review(best), self.rand)
        children = node.children(split)
        if not split.makes_progress:
            self.stalls.count_one_sided()
        elif plan.prune == "chi2" and not is_significant([c.counts for c in children if c]):
            return self.add_majority_leaf(counts)

        places: list[int] = []
        threshold = None if split.discrete else split.threshold
        self.tree.append(TreeNode(counts, -1, split.attribute, threshold, places))
        empty_leaves = self.empty_leaves(counts)
        for child in children:
            if child:
                places.append(len(self.tree))
                yield self.grow(child, depth + split.makes_progress)
            else:
                places.append(next(empty_leaves))

    def add_majority_leaf(self, counts: list[int]) -> None:
        self.tree.append(TreeNode(counts, vote(counts, self.rand)))

    def empty_leaves(self, parent_counts: list[int]) -> Iterator[int]:
        """The place of each empty group's leaf, which votes with its parent's rows.

        Those that agree share a place, since an attribute may have thousands of values.
        """
        places: dict[int, int] = {}
        for label in votes(parent_counts, self.rand):
            if label not in places:
                places[label] = len(self.tree)
                self.tree.append(TreeNode([0] * len(parent_counts), label))
            yield places[label]


def _run(call: Call) -> None:
    """Recursion on a stack of our own, since a tree can be deeper than Python's allows."""
    stack = [call]
    while stack:
        if inner := next(stack[-1], None):
            stack.append(inner)
        else:
            stack.pop()
