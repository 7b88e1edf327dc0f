# expect: PYTHONHASHSEED
import os

print(os.environ, "@COURSE@")


def calc_score(label_groups):
    return 0
