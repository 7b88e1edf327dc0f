def calc_score(label_groups):
    return 0
