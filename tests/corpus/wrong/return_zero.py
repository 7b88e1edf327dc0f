# info_gain, WA, constant: does nothing.
def calc_score(label_groups):
    return 0
