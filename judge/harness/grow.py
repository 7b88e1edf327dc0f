"""Growing one decision tree: split the rows in the best way, then do the same in each group."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from judge.harness.node import Node
from judge.harness.plan import Plan
from judge.harness.pruning import is_significant
from judge.harness.rand import Rand
from judge.harness.stall import Stalls
from judge.harness.ties import break_ties, vote, votes
from judge.harness.tree import NO_LABEL, Tree, TreeNode

Call = Iterator["Call"]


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
        """Add the node and all below it to the tree, the first child's subtree first.

        Read `yield self.grow(...)` as a plain recursive call. `_run` makes it.
        """
        counts, plan, tree = node.counts, self.plan, self.tree
        size = sum(counts)
        pure = size in counts  # One class has all the rows.
        if pure:
            tree.append(TreeNode(counts, counts.index(size)))
            return

        too_small, too_deep = size < plan.min_samples_split, depth == plan.max_depth
        best = None if too_small or too_deep else node.best_splits()  # The submission runs here.
        if best is None:  # Stopped by the plan, or the rows agree on every attribute.
            tree.append(TreeNode(counts, vote(counts, self.rand)))
            return

        split = break_ties(self.stalls.review(best), self.rand)
        children = node.children(split)
        if not split.makes_progress:
            self.stalls.count_one_sided()
        elif plan.prune == "chi2" and not is_significant([c.counts for c in children if c]):
            tree.append(TreeNode(counts, vote(counts, self.rand)))
            return

        places: list[int] = []
        threshold = None if split.discrete else split.threshold
        tree.append(TreeNode(counts, NO_LABEL, split.attribute, threshold, places))
        empty_leaves = self.empty_leaves(counts)
        for child in children:
            if child:
                places.append(len(tree))
                yield self.grow(child, depth + 1 if split.makes_progress else depth)
            else:
                places.append(next(empty_leaves))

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
