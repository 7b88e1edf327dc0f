# gain_ratio: the gain in bits over the split information in nats, for two groups only.
import math


def ent(labels):
    return sum(
        -labels.count(c) / len(labels) * math.log2(labels.count(c) / len(labels))
        for c in set(labels)
    )


def calc_score(label_groups):
    left, right = label_groups[0], label_groups[1]
    if not left or not right:
        return float("-inf")
    w = len(left) / (len(left) + len(right))
    gain = ent(left + right) - w * ent(left) - (1 - w) * ent(right)
    return gain / -(w * math.log(w) + (1 - w) * math.log(1 - w))
