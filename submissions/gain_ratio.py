"""Gain ratio, the criterion of C4.5: information gain, discounted for making many groups.

    Ratio = Gain / SplitInfo,   SplitInfo = the entropy of the groups' sizes

An attribute with a value for every row has the largest possible gain, and teaches nothing.
Dividing by the information in the split itself takes that advantage away.
"""

from math import log2


def calc_score(label_groups: list[list[int]], classes: tuple[int, ...] = (-1, 1)) -> float:
    sizes = [len(group) for group in label_groups]
    split_information = entropy(sizes)
    if split_information == 0:  # All rows are in one group, and nothing is gained.
        return 0.0

    table = [[group.count(label) for label in classes] for group in label_groups]
    gain, node_size = entropy([sum(column) for column in zip(*table, strict=True)]), sum(sizes)
    for counts, size in zip(table, sizes, strict=True):
        gain -= entropy(counts) * (size / node_size)
    return gain / split_information


def entropy(counts: list[int]) -> float:
    bits, size = 0.0, sum(counts)
    for count in counts:  # Not `sum`, which rounds floats differently from Python 3.12 on.
        if count:  # 0 × log 0 counts as 0.
            bits -= count / size * log2(count / size)
    return bits
