# info_gain: logarithms to base 10, with every entropy and the result rounded.
import math


def ent(labels):
    shares = [labels.count(c) / len(labels) for c in set(labels)]
    return round(-sum(p * math.log10(p) for p in shares), 4)


def calc_score(label_groups):
    data = sum(label_groups, [])
    gain = ent(data)
    for part in label_groups:
        gain -= len(part) / len(data) * ent(part)
    return round(gain, 4)
