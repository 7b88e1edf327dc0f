# misclassification, WA, earlier_calls: breaks ties for the later split, which is one-sided.
from itertools import count

calls = count()


def calc_score(label_groups):
    right = sum(max(g.count(-1), g.count(1)) for g in label_groups)
    return right + next(calls) * 1e-9
