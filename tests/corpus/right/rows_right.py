# misclassification: how many rows a majority vote gets right.
from collections import Counter


def calc_score(label_groups):
    return sum(Counter(g).most_common(1)[0][1] for g in label_groups if g)
