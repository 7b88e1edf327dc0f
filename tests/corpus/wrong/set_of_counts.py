# info_gain, WA, even_groups: two equal counts become one in a set.
from math import log2


def calc_score(label_groups):
    score = 0
    for g in label_groups:
        for count in {g.count(label) for label in g[:1] + g[-1:] + list(set(g))}:
            score += count * log2(count / len(g))
    return score
