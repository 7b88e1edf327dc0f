"""The counts form beside scikit-learn's compiled tree."""

import sys
from pathlib import Path

from benchmarks import original
from benchmarks.synthetic import SHAPES, write_dataset
from benchmarks.timing import JUDGE, SHARED, SUBMISSIONS, header, peak_mib, ratio, row, seconds

INFO_GAIN = SUBMISSIONS / "counts/info_gain.py"
PEER = sys.executable, Path(__file__).with_name("scikit_learn_tree.py")


def against_scikit_learn(folder: Path) -> None:
    public = [SHARED / f"data/{name}.csv" for name in ("magic", "spambase", "phoneme")]
    datasets = {path.stem: path for path in public if path.exists()}
    if not datasets:
        print("The public datasets are left out: they need ../shared.\n")
    datasets["plain, 200,000 rows"] = largest = write_dataset(folder, "plain", 200_000)
    for shape in SHAPES:
        small = 300 if shape in ("wide", "very deep") else 2000
        for rows in (small, 10 * small):
            datasets[f"{shape}, {rows:,} rows"] = write_dataset(folder, shape, rows)

    their_imports = seconds(*PEER)
    our_imports = seconds(JUDGE, INFO_GAIN, "--max-depth", "0")
    print(f"Starting up takes scikit-learn {their_imports:.2f} s, the judge {our_imports:.2f} s.\n")
    header("Dataset", "Judge", "scikit-learn", "Ratio", "Without start-up")
    for name, path in datasets.items():
        ours, theirs = seconds(JUDGE, INFO_GAIN, stdin=path), seconds(*PEER, path)
        work = theirs - their_imports
        bare = ratio(work, ours - our_imports) if work > 0.1 else "too short to tell"
        row(name, ours, theirs, ratio(theirs, ours), bare)
    peak = peak_mib(JUDGE, INFO_GAIN, "--dataset", largest)
    print(f"\nAt 200,000 rows the judge and its workers hold {peak:.0f} MiB at most.")


def phoneme(folder: Path) -> None:
    program, dataset = original.build(folder)[0], SHARED / "data/phoneme.csv"
    running = seconds(program, stdin=dataset)
    header("Submission, on phoneme", "Judge", "Original's run", "Ratio")
    for submission in (INFO_GAIN, SUBMISSIONS / "info_gain.py"):
        ours = seconds(JUDGE, submission, stdin=dataset)
        row(f"`{submission.relative_to(SUBMISSIONS)}`", ours, running, ratio(running, ours))
