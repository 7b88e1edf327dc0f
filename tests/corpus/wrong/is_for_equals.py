# gini, WA, even_groups: `is` misses a tie once the counts pass 256.
def calc_score(label_groups):
    score = 0
    for group in filter(None, label_groups):
        ones, others = group.count(1), group.count(-1)
        if ones is others:
            score -= len(group) / 2
        elif ones != others:
            score -= 2 * ones * others / len(group)
    return score
