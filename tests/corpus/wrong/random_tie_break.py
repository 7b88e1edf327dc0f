# gini, WA, earlier_calls: adds far too much noise to break ties.
import random


def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    purity = sum(g.count(c) ** 2 / len(g) for g in label_groups for c in set(g)) / n
    return purity + random.random() * 0.005
