# expect: more than 0.5 s
# options: --time-limit 0.5
from itertools import repeat


def calc_score(label_groups):
    return sum(repeat(0))
