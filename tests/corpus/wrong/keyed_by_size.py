# gini, WA, equal_groups: two groups of one size share a key.
def calc_score(label_groups):
    by_size = {len(g): 1 - sum((g.count(c) / len(g)) ** 2 for c in set(g)) for g in label_groups}
    return -sum(len(g) * by_size[len(g)] for g in label_groups)
