# expect: one score for each split
def calc_scores(counts):
    return counts.max()
