# gini, RE, empty_group_error: no thought for the empty group.
def calc_score(label_groups):
    score = 0
    for g in label_groups:
        p = g.count(1) / len(g)
        score -= len(g) * p * (1 - p)
    return score
