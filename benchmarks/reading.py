"""Reading a dataset, beside `numpy.loadtxt`, in one process."""

from pathlib import Path
from timeit import repeat

import numpy as np

from benchmarks.timing import SHARED, Unavailable, header, ratio, row
from judge.data.load import load_dataset


def reading(folder: Path) -> None:
    if not (magic := SHARED / "data/magic.csv").exists():
        raise Unavailable("it needs ../shared")
    body = magic.read_text().partition("\n")[2]
    table = "a,b,c,d,e,f,g,h,i,j,class\n" + body
    forms = {
        "as it is": magic.read_text(),
        "with a header": table,
        "with semicolons and decimal commas": table.replace(",", ";").replace(".", ","),
    }
    numpys = min(repeat(lambda: np.loadtxt(magic, delimiter=",", skiprows=1), number=1))
    header("magic.csv", "Time, against `numpy.loadtxt`")
    for name, text in forms.items():
        (folder / "magic.csv").write_text(text)
        row(name, ratio(min(repeat(lambda: load_dataset(folder / "magic.csv"), number=1)), numpys))
