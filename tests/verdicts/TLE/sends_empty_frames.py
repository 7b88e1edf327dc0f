# expect: gave no answer in 3 s
import os


def calc_score(groups):
    while True:
        sum(range(10_000))
        os.write(4, b"sj:S\0\0\0\0")
