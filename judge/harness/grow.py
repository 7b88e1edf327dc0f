"""Growing one decision tree: depth first, first child first, as the draws require."""

from judge.harness.contest import choose
from judge.harness.node import Node
from judge.harness.pruning import is_significant
from judge.harness.rand import Rand
from judge.harness.search import Search
from judge.harness.stall import StallWatch
from judge.harness.tree import Tree, TreeNode, vote


def grow(root: Node, search: Search, rand: Rand, stalls: StallWatch) -> Tree:
    tree: Tree = []
    pending = [(root, TreeNode(root.counts))]  # Each with its parent; the root's is a stand-in.
    while pending:
        node, parent = pending.pop()
        grown = TreeNode(node.counts)
        parent.children.append(len(tree))
        tree.append(grown)

        contest = search.contest(node)
        if contest is None:
            grown.label = vote(node.counts if len(node.rows) else parent.counts, rand)
            continue

        split = choose(stalls.review(contest), rand)
        children = search.children(node, split)
        # A one-sided split is never pruned: a leaf would reward a scorer that prefers them.
        tested = search.plan.prune == "chi2" and split.makes_progress
        if tested and not is_significant([child.counts for child in children]):
            grown.label = vote(node.counts, rand)
            continue

        grown.attribute = split.attribute
        grown.threshold = None if split.discrete else split.threshold
        pending += [(child, grown) for child in reversed(children)]
    return tree
