"""Every command and the Python API, on an input and on one ten times larger."""

import sys
from pathlib import Path

from benchmarks.original import COUNTS, LISTS
from benchmarks.synthetic import write_dataset
from benchmarks.timing import JUDGE, SUBMISSIONS, header, once, peak_mib, ratio, row, seconds

_EVALUATE = (
    "import judge, runpy, sys; "
    "judge.evaluate(runpy.run_path(sys.argv[1])['calc_scores'], sys.argv[2])"
)


def scaling(folder: Path) -> None:
    header("Command", "Small input", "Small", "10× larger", "Growth")

    def measure(name: str, small_input: str, commands: list[list[object]]) -> None:
        small, large = (seconds(*command) for command in commands)
        row(name, small_input, small, large, ratio(large, small))

    def on_data(name: str, shape: str, rows: int, *command: object) -> None:
        paths = [write_dataset(folder, shape, size) for size in (rows, 10 * rows)]
        measure(name, f"{shape}, {rows:,} rows", [[*command, path] for path in paths])

    for shape, rows in ("plain", 100), ("wide", 20), ("all discrete", 100):
        on_data("`judge --folds 3`, lists", shape, rows, JUDGE, LISTS, "--folds", "3", "--dataset")
    on_data("`judge`, counts", "plain", 20_000, JUDGE, COUNTS, "--dataset")
    on_data("`judge --prune post`", "plain", 2000, JUDGE, COUNTS, "--prune", "post", "--dataset")
    on_data("`judge.evaluate(function)`", "plain", 2000, sys.executable, "-c", _EVALUATE, COUNTS)
    on_data("`datasets`", "plain", 20_000, JUDGE, "datasets")
    picture = "--out", folder / "tree.svg"
    on_data(
        "`tree --explain --out`",
        "plain",
        2000,
        JUDGE,
        "tree",
        COUNTS,
        "--explain",
        *picture,
        "--dataset",
    )
    rivals = COUNTS, SUBMISSIONS / "counts/gini.py", "--report", folder / "report.html"
    on_data("`compare --report`", "plain", 500, JUDGE, "compare", *rivals, "--dataset")

    checks = [[JUDGE, "check", LISTS, "--classes", classes] for classes in (2, 20)]
    measure("`check`", "2 classes", checks)
    measure("`verify`", "2 scores", [[JUDGE, "verify", _table(folder, size)] for size in (2, 20)])

    assignment = folder / "homework"
    row("`new`", "", once(JUDGE, "new", assignment), "", "")
    row(
        "`gradescope`",
        "",
        seconds(JUDGE, "gradescope", assignment, "--out", folder / "a.zip"),
        "",
        "",
    )
    row("`doctor`", "", once(JUDGE, "doctor"), "", "")
    peak = peak_mib(JUDGE, COUNTS, "--dataset", write_dataset(folder, "plain", 200_000))
    print(f"\nAt 200,000 rows, the judge and its workers hold {peak:.0f} MiB at most.")


def _table(folder: Path, size: int) -> Path:
    path = folder / f"scores-{size}.csv"
    path.write_text("submission,dataset,score\n" + f"{LISTS},heart,72.07\n" * size)
    return path
