"""How a decision tree is grown and tested. `docs/algorithm.md` carries one table through it.

"The original" is the course's C++ harness, whose scores this package gives to the digit.
A "draw" is one call of its `rand()`. Read in this order:

    grow.py         the recursion, and when it stops
    node.py         what it asks of a node: its best splits, and its children
    thresholds.py   the ways to split a continuous attribute
    ties.py         which of equally good splits, or equally common classes, is taken
    tree.py         the finished tree, and where a row ends in it
    folds.py        which rows train a tree, and which test it
    validation.py   from folds to the score

A node finds its best splits by listing every split, having the submission (`scorer.py`) score
each, and keeping those with the highest score. `search/single.py` does just that; the rest of
`search/` does the same for many nodes at once, and can be skipped.

`plan.py` has the options and `rand.py` the draws. `stall.py`, `pruning.py` and `root.py` add to
the original.
"""
