# gain_ratio: numpy, with epsilons in the logarithms and a floor under the denominator.
import numpy as np


def entropy(counts):
    p = np.asarray(counts) / max(np.sum(counts), 1)
    return -np.sum(p * np.log2(p + 1e-10))


def calc_score(label_groups, classes=(-1, 1)):
    table = np.array([[g.count(c) for c in classes] for g in label_groups])
    sizes = table.sum(axis=1)
    gain = entropy(table.sum(axis=0)) - sizes @ [entropy(row) for row in table] / sizes.sum()
    return gain / max(entropy(sizes), 1e-10)
