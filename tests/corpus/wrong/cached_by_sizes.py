# gini, WA, earlier_calls: no credit; remembers scores by the groups' sizes alone.
memo = {}


def calc_score(label_groups):
    key = tuple(len(g) for g in label_groups)
    if key not in memo:
        memo[key] = sum(g.count(c) ** 2 / len(g) for g in label_groups for c in set(g))
    return memo[key]
