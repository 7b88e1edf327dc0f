# gini: minus the Gini index, rounded to four places.
def calc_score(label_groups):
    n = sum(len(g) for g in label_groups)
    index = 0
    for g in label_groups:
        if not g:
            continue
        index += len(g) / n * (1 - sum((g.count(c) / len(g)) ** 2 for c in set(g)))
    return round(-index, 4)
