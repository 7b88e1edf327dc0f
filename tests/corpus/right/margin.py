# misclassification: the size of each group's sum, for two classes only.
def calc_score(label_groups):
    return sum(abs(sum(g)) for g in label_groups) / sum(len(g) for g in label_groups)
