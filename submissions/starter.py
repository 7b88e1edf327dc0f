"""Copy this file, replace the last line, and run `judge` and `judge check` on your copy."""


def calc_score(label_groups: list[list[int]]) -> float:
    """Score one way of splitting a node's rows. Larger is better.

    `label_groups[i][j]` is the label, −1 or 1, of row j in group i. A group may be empty.

        [[1, 1], [-1, -1]]      separates the classes, and should score highest
        [[1, -1], [1, -1]]      tells nothing about them
        [[1, 1, -1, -1], []]    does not even split, and should score no higher than that
    """
    return 0.0  # Every split ties, so the tree is grown at random.
