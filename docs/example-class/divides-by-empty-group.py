from math import log2


def calc_score(label_groups):
    score = 0.0
    for group in label_groups:
        p = group.count(1) / len(group)
        if 0 < p < 1:
            score += len(group) * (p * log2(p) + (1 - p) * log2(1 - p))
    return score
