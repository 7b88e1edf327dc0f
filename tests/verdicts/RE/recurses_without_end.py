# expect: RecursionError
def calc_score(label_groups):
    return calc_score(label_groups)
