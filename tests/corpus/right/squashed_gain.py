# info_gain: put through a steep logistic curve.
from math import exp, log2


def ent(d):
    return -sum(d.count(k) / len(d) * log2(d.count(k) / len(d)) for k in set(d))


def calc_score(label_groups):
    d = sum(label_groups, [])
    gain = ent(d) - sum(len(dv) / len(d) * ent(dv) for dv in label_groups)
    return 1 / (1 + exp(-20 * gain))
