# gini, WA, one_sided_wins: right about every useful split, but cannot get past a node like XOR.
def gini(g):
    return 1 - sum((g.count(c) / len(g)) ** 2 for c in set(g))


def calc_score(label_groups):
    if not all(label_groups):
        return 0
    node = sum(label_groups, [])
    gain = gini(node) - sum(len(g) / len(node) * gini(g) for g in label_groups)
    return gain if gain > 1e-12 else -1
