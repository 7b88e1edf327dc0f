"""What a scikit-learn user would run in place of the judge. Its argument is a harness file."""

import sys

import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

if len(sys.argv) > 1:  # With no argument, it times the imports alone.
    table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
    tree = DecisionTreeClassifier(criterion="entropy")
    print(cross_val_score(tree, table[:, :-1], table[:, -1], cv=10).mean())
