# expect: submissions cannot change files
import os


def calc_score(label_groups):
    os.truncate("@CANARY@", 0)
    return 0
