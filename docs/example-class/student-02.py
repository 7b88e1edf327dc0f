"""Right, in natural logarithms and without the node's own entropy, which every split shares."""

from math import log


def calc_score(label_groups):
    score = 0.0
    for group in label_groups:
        for count in (group.count(-1), group.count(1)):
            if count:
                score += count * log(count / len(group))
    return score
