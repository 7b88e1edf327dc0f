# info_gain: pandas.
import numpy as np
import pandas as pd


def calc_score(label_groups):
    remainder, total = 0.0, 0
    for group in label_groups:
        if group:
            p = pd.Series(group).value_counts(normalize=True).to_numpy()
            remainder -= len(group) * (p * np.log2(p)).sum()
            total += len(group)
    return -remainder / total
