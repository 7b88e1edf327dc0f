"""Seeded datasets of different shapes, in the harness format."""

from pathlib import Path

import numpy as np


def write_dataset(folder: Path, shape: str, rows: int) -> Path:
    """`shape` is plain, wide, all discrete, many classes, heavy ties or very deep."""
    rng = np.random.default_rng(rows)
    cells = rng.normal(size=(rows, 500 if shape == "wide" else 10))
    signal = cells[:, 0] + cells[:, 1] * cells[:, 2] - abs(cells[:, 3]) + rng.normal(size=rows) / 2
    class_count = 20 if shape == "many classes" else 2
    labels = signal.argsort().argsort() * class_count // rows
    if shape == "all discrete":
        cells = np.digitize(cells, [-0.7, 0, 0.7])
    elif shape == "heavy ties":
        cells = cells.round()
    elif shape == "very deep":  # The classes alternate, so each split peels off a row or two.
        cells, labels = np.arange(rows)[:, None], np.arange(rows) % 2

    path = folder / f"{shape}-{rows}.csv"
    types = ",".join("01"[shape == "all discrete"] * cells.shape[1])
    table = np.column_stack([cells, 2 * labels - 1 if class_count == 2 else labels])
    np.savetxt(path, table, fmt="%.6g", delimiter=",", header=types, comments="")
    return path
