# gain_ratio: every entropy is rounded to four places before the division.
from math import log2


def info(counts):
    n = sum(counts)
    return round(sum(-c / n * log2(c / n) for c in counts if c > 0), 4)


def calc_score(label_groups):
    labels = [y for g in label_groups for y in g]
    classes = sorted(set(labels))
    gain = info([labels.count(c) for c in classes])
    for g in label_groups:
        gain -= len(g) / len(labels) * info([g.count(c) for c in classes])
    iv = info([len(g) for g in label_groups])
    return round(gain / iv, 4) if iv else 0
