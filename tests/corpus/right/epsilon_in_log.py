# info_gain: an epsilon inside the logarithm, for two classes only and two groups only.
import math

EPS = 1e-5


def info(group):
    if len(group) == 0:
        return 0
    p = group.count(1) / len(group)
    return -p * math.log(p + EPS, 2) - (1 - p) * math.log(1 - p + EPS, 2)


def calc_score(label_groups):
    left, right = label_groups
    n = len(left) + len(right)
    return info(left + right) - len(left) / n * info(left) - len(right) / n * info(right)
