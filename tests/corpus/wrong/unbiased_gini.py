# gini, WA, None: the sample variance, which divides by one less than the size.
import statistics


def calc_score(label_groups):
    return -sum(len(g) * statistics.variance(g) for g in label_groups if len(g) > 1)
