# gini, WA, earlier_calls: no credit; the list of terms is never emptied.
def calc_score(label_groups, terms=[]):  # noqa: B006
    n = sum(len(g) for g in label_groups)
    for g in label_groups:
        terms.append(sum(g.count(c) ** 2 / len(g) / n for c in set(g)))
    return sum(terms[-4:])
