# info_gain: the counts form, in single precision, with NaN turned into 0.
import numpy as np


def calc_scores(counts):
    counts = counts.astype(np.float32)
    sizes = counts.sum(-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        p = counts / sizes[..., None]
        entropies = -np.nansum(p * np.log(p), axis=-1)
    return 1 - (entropies * sizes).sum(-1) / sizes.sum(-1)
