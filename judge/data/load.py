"""From whatever a user calls a dataset to a `Dataset`."""

import sys
from pathlib import Path

import numpy as np

from judge.bundled import DATASETS
from judge.data.dataset import Attribute, Dataset
from judge.data.options import ReadOptions
from judge.errors import InputError


def dataset_path(source: str) -> Path:
    for path in (DATASETS / f"{source}.csv", Path(source)):
        if path.is_file():
            return path
    raise InputError(f"There is no dataset or file named {source}.")


def load_dataset(source: object, options: ReadOptions = ReadOptions()) -> Dataset:  # noqa: B008
    if isinstance(source, Dataset):
        return source
    text = sys.stdin.read() if source == "-" else dataset_path(str(source)).read_text()
    first, *lines = text.replace(",", " ").splitlines()
    rows = np.loadtxt(lines, ndmin=2)
    attributes = tuple(
        Attribute(f"column {number}", ("0", "1") if kind == "1" else ())
        for number, kind in enumerate(first.split(), 1)
    )
    labels = (rows[:, -1] > 0).astype(np.uint8)
    return Dataset(Path(str(source)).name, attributes, rows[:, :-1].copy(), labels, ("-1", "1"))
