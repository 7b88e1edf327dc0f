# info_gain, WA, pure_groups: break where continue was meant.
from math import log2


def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    score = 0
    for g in label_groups:
        pos, neg = g.count(1), g.count(-1)
        if not g:
            continue
        if pos == 0 or neg == 0:
            break
        score += (pos * log2(pos / len(g)) + neg * log2(neg / len(g))) / n
    return score
