# gini: takes the mean label for a share, which happens to rank alike for two classes only.
def calc_score(label_groups):
    score = 0
    for g in label_groups:
        if g:
            p = sum(g) / len(g)
            score -= len(g) * p * (1 - p)
    return score
