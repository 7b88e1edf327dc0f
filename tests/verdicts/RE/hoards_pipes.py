# expect: Too many open files
import os

kept = []


def calc_score(groups):
    kept.extend(os.pipe() for _ in range(200))
    return 0
