# info_gain: a sound cache, and 2 to the power of minus the conditional entropy.
from collections import Counter
from functools import lru_cache
from math import log2


@lru_cache(maxsize=4096)
def bits(counts):
    return sum(c * log2(sum(counts) / c) for c in counts)


def calc_score(label_groups):
    total = sum(bits(tuple(sorted(Counter(g).values()))) for g in label_groups)
    return 2 ** (-total / sum(map(len, label_groups)))
