# info_gain: one over the conditional entropy, which is infinite for a perfect split.
import math


def calc_score(label_groups):
    bits = 0.0
    for group in label_groups:
        for value in set(group):
            bits += group.count(value) * math.log2(len(group) / group.count(value))
    bits /= sum(len(group) for group in label_groups)
    return 1 / bits if bits > 0 else float("inf")
