# info_gain, WA, None: one class's term is in bits, and the other's in nats.
import math


def calc_score(label_groups):
    score = 0
    for g in label_groups:
        pos, neg = g.count(1), g.count(-1)
        if pos and neg:
            score += pos * math.log2(pos / len(g)) + neg * math.log(neg / len(g))
    return score
