# gini, WA, reversed_sign: the Gini index, for which smaller is better.
def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    index = 0
    for g in label_groups:
        if g:
            p = g.count(1) / len(g)
            index += len(g) / n * 2 * p * (1 - p)
    return index
