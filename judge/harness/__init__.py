"""How a decision tree is grown and tested. `docs/algorithm.md` carries one table through it.

Read in this order:

    grow.py         the recursion, and when it stops
    thresholds.py   the ways to split a continuous attribute
    ties.py         which of equally good splits, or equally common classes, is taken
    tree.py         the finished tree, and where a row ends in it
    folds.py        which rows train a tree, and which test it
    validation.py   from folds to the score

`stall.py` and `pruning.py` add to the original. `search/` is there for speed, and can be skipped.
"""
