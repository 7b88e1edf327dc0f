"""Growing one decision tree: depth first, first child first, as the draws require."""

from judge.harness.contest import choose
from judge.harness.node import Node
from judge.harness.pruning import is_significant
from judge.harness.rand import Rand
from judge.harness.search import Search
from judge.harness.stall import StallWatch
from judge.harness.tree import Tree, TreeNode, vote, votes


def grow(root: Node, search: Search, rand: Rand, stalls: StallWatch) -> Tree:
    tree: Tree = []
    # A parent, a group, and that group's node. None marks the end of the parent's groups.
    pending: list[tuple[TreeNode, int, Node | None]] = [(TreeNode(root.counts), 0, root)]
    while pending:
        parent, group, node = pending.pop()
        if len(parent.children) < group:
            _add_empty_children(tree, parent, group - len(parent.children), rand)
        if node is None:
            continue
        grown = TreeNode(node.counts)
        parent.children.append(len(tree))
        tree.append(grown)

        contest = search.contest(node)
        if contest is None:
            grown.label = vote(node.counts, rand)
            continue

        split = choose(stalls.review(contest), rand)
        children = search.children(node, split)
        # A one-sided split is never pruned: a leaf would reward a scorer that prefers them.
        tested = search.plan.prune == "chi2" and split.makes_progress
        if tested and not is_significant([child.counts for child in children.values()]):
            grown.label = vote(node.counts, rand)
            continue

        grown.attribute = split.attribute
        grown.threshold = None if split.discrete else split.threshold
        pending.append((grown, search.table.split_widths[split.attribute], None))
        for group in reversed(children):
            pending.append((grown, group, children[group]))
    return tree


def _add_empty_children(tree: Tree, parent: TreeNode, count: int, rand: Rand) -> None:
    """Each is a leaf with its own vote on the parent's majority. Those that agree share a node."""
    labels = votes(parent.counts, count, rand)
    places = {}
    for label in dict.fromkeys(labels):
        places[label] = len(tree)
        tree.append(TreeNode([0] * len(parent.counts), label))
    parent.children += map(places.__getitem__, labels)
