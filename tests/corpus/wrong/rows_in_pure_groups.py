# gini, WA, None: a guess with the scores of Gini gain under integer division, but no division.
def calc_score(label_groups):
    return sum(len(g) for g in label_groups if len(set(g)) == 1)
