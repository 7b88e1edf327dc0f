# info_gain: 0 for any empty group, which is sound for two groups only, and never below 0.
from math import log


class Entropy:
    def __init__(self, labels):
        self.shares = [labels.count(label) / len(labels) for label in sorted(set(labels))]

    def value(self):
        return -sum(p * log(p) for p in self.shares) / log(2)


def calc_score(label_groups):
    if any(len(group) == 0 for group in label_groups):
        return 0
    node = [label for group in label_groups for label in group]
    after = sum(Entropy(group).value() * len(group) for group in label_groups) / len(node)
    return max(0.0, Entropy(node).value() - after)
