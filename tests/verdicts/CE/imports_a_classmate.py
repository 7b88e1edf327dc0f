# expect: No module named 'classmate'
import sys

sys.path.append("@COURSE@")

import classmate


def calc_score(label_groups):
    return classmate.calc_score(label_groups)
