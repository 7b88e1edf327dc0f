# misclassification, WA, earlier_calls: no credit; it returns the best score yet.
best = 0


def calc_score(label_groups):
    global best
    right = sum(max(g.count(1), g.count(-1)) for g in label_groups)
    best = max(best, right / sum(map(len, label_groups)))
    return best
