"""Entropy: how many bits it takes, on average, to say which class a row is in.

    Ent = −Σ p × log2(p), over the classes' shares p of the labels

It is 0 for labels that are all the same, and 1 for two classes in equal numbers.
"""

from collections import Counter
from math import log2


def entropy(labels: list[int]) -> float:
    bits = 0.0
    for count in Counter(labels).values():  # A class with no rows is not counted, and adds 0.
        share = count / len(labels)
        bits -= share * log2(share)
    return bits
