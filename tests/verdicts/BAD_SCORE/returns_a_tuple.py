# expect: the score is tuple
# expect: calc_score([[1], [-1]])
def calc_score(label_groups):
    return len(label_groups[0]), len(label_groups[1])
