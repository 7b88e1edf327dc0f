# info_gain: scipy's entropy.
from collections import Counter

from scipy.stats import entropy


def calc_score(label_groups):
    total = sum(len(g) for g in label_groups)
    return -sum(
        len(g) / total * entropy(list(Counter(g).values()), base=2) for g in label_groups if g
    )
