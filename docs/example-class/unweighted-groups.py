from math import log2


def entropy(labels):
    counts = [labels.count(-1), labels.count(1)]
    return -sum(n / len(labels) * log2(n / len(labels)) for n in counts if n)


def calc_score(label_groups):
    return -sum(entropy(group) for group in label_groups)
