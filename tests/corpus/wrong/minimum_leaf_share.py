# gini, WA, lopsided_groups: refuses a group of under 2% of the rows.
def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    if min(len(g) for g in label_groups) < 0.02 * n:
        return 0
    return sum(g.count(c) ** 2 / len(g) for g in label_groups for c in set(g)) / n
