"""Information gain, the criterion of ID3: how far a split lowers the entropy of the labels.

    Gain = Ent(node) − Σ |group| / |node| × Ent(group),   Ent = −Σ p × log2(p)

Sums are written as loops because Python's `sum` rounds floats differently from 3.12 on, and the
last bit decides ties.
"""

from math import log2


def calc_score(label_groups: list[list[int]], classes: tuple[int, ...] = (-1, 1)) -> float:
    if len(classes) != 2:
        return many_class_gain(label_groups, classes)

    parts = []
    node_positives = node_size = 0
    for group in label_groups:
        positives, size = group.count(1), len(group)  # One count is enough: the rest are −1.
        parts.append((size, two_class_entropy(positives, size)))
        node_positives += positives
        node_size += size

    gain = two_class_entropy(node_positives, node_size)
    for size, group_entropy in parts:
        gain -= group_entropy * (size / node_size)
    return gain


def two_class_entropy(positives: int, size: int) -> float:
    if positives == 0 or positives == size:  # Pure, or empty.
        return 0.0
    p, q = positives / size, (size - positives) / size
    return -(q * log2(q) + p * log2(p))


def many_class_gain(label_groups: list[list[int]], classes: tuple[int, ...]) -> float:
    table = [[group.count(label) for label in classes] for group in label_groups]
    totals = [sum(column) for column in zip(*table, strict=True)]
    gain, node_size = entropy(totals), sum(totals)
    for counts in table:
        gain -= entropy(counts) * (sum(counts) / node_size)
    return gain


def entropy(counts: list[int]) -> float:
    bits, size = 0.0, sum(counts)
    for count in counts:
        if count:  # 0 × log 0 counts as 0.
            bits -= count / size * log2(count / size)
    return bits
