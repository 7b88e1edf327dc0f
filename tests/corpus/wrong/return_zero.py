# info_gain, WA, constant: no credit; does nothing.
def calc_score(label_groups):
    return 0
