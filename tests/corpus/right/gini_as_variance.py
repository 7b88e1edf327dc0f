# gini: with labels of −1 and 1, the variance is twice the Gini impurity, for two classes only.
def calc_score(label_groups):
    return sum(sum(group) ** 2 / len(group) for group in label_groups if group)
