# info_gain: never divided by the size of the node.
from collections import Counter
from math import log


def calc_score(label_groups):
    return sum(c * log(c / len(g)) for g in label_groups for c in Counter(g).values())
