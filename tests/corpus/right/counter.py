# info_gain: the textbook's formula, with Counter.
import math
from collections import Counter


def entropy(labels):
    return -sum(c / len(labels) * math.log2(c / len(labels)) for c in Counter(labels).values())


def calc_score(label_groups):
    everything = [label for group in label_groups for label in group]
    after = sum(len(group) / len(everything) * entropy(group) for group in label_groups)
    return entropy(everything) - after
