# gini, WA, one_sided_wins: minds an empty second group, but not an empty first one.
def calc_score(label_groups):
    left, right = label_groups
    if not right:
        return -1
    if not left:
        return 1
    return sum(g.count(c) ** 2 / len(g) for g in (left, right) for c in set(g)) / len(left + right)
