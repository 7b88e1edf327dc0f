# info_gain: natural logarithms, and the node's own entropy left out.
from math import log


def calc_score(label_groups):
    total = sum(len(g) for g in label_groups)
    score = 0
    for g in label_groups:
        for label in set(g):
            p = g.count(label) / len(g)
            score += len(g) / total * p * log(p)
    return score
