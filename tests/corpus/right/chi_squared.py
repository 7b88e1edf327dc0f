# gini: Pearson's statistic, which ranks as Gini gain does for two classes only.
def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    statistic = 0.0
    for label in (-1, 1):
        share = sum(g.count(label) for g in label_groups) / n
        for g in label_groups:
            if expected := share * len(g):
                statistic += (g.count(label) - expected) ** 2 / expected
    return statistic
