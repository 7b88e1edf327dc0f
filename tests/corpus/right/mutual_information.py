# info_gain: the mutual information of group and label, from their joint distribution.
import math
from collections import defaultdict


def calc_score(label_groups):
    joint, by_label = defaultdict(int), defaultdict(int)
    for i in range(len(label_groups)):
        for j in range(len(label_groups[i])):
            joint[i, label_groups[i][j]] += 1
            by_label[label_groups[i][j]] += 1
    n = sum(by_label.values())
    return math.fsum(
        c / n * math.log(c * n / (len(label_groups[i]) * by_label[y]))
        for (i, y), c in joint.items()
    )
