# gini, WA, unweighted: no credit; the groups' impurities added up, so the sign is reversed as well.
def calc_score(label_groups):
    shares = [group.count(1) / len(group) for group in label_groups if group]
    return sum(2 * p * (1 - p) for p in shares)
