# misclassification: accuracy as a percentage to two places, with an epsilon.
from statistics import mode


def calc_score(label_groups):
    hits = sum(g.count(mode(g)) for g in label_groups if g)
    return round(100 * hits / (sum(len(g) for g in label_groups) + 1e-9), 2)
