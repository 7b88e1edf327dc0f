"""The seeded runs on which the judge is compared with the original, and the original's results.

`python -m tests.oracle` writes `pinned.csv` from the C++ harness. Nothing else may.
"""

import csv
import random
import zlib
from pathlib import Path
from typing import NamedTuple

from tests.oracle import scorers
from tests.oracle.original import Outcome
from tests.oracle.random_data import STYLES, random_dataset

PINNED = Path(__file__).with_name("pinned.csv")
CASES_PER_STYLE = 56


class Case(NamedTuple):
    style: str
    scorer: str
    seed: int
    folds: int
    text: str

    @property
    def key(self):
        """It holds a checksum of the data, so that a result is never taken for another run's."""
        return tuple(map(str, (*self[:4], zlib.crc32(self.text.encode()))))


def cases(style):
    rng = random.Random(style)
    for number in range(CASES_PER_STYLE):
        text = random_dataset(style, rng)
        seed = rng.choice([19260817, 0, rng.getrandbits(32)])
        scorer = scorers.NAMES[number % len(scorers.NAMES)]
        yield Case(style, scorer, seed, rng.choice([10, 3]), text)


def ask(original):
    """Each case's outcome by its key, or None where the original has no defined result."""
    return {
        case.key: original.run(case.scorer, case.text, case.seed, case.folds, max_calls=30_000)
        for style in STYLES
        for case in cases(style)
    }


def write_pinned(outcomes):
    with PINNED.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["style", "scorer", "seed", "folds", "data_crc", *Outcome._fields])
        writer.writerows([*key, *(outcome or ("",) * 3)] for key, outcome in outcomes.items())


def read_pinned():
    with PINNED.open(newline="") as file:
        _, *rows = csv.reader(file)
    return {
        tuple(key): Outcome(score, int(calls), int(digest)) if score else None
        for *key, score, calls, digest in rows
    }
