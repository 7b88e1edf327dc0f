"""Information gain in the counts form, beside scikit-learn's entropy tree, in one process."""

import runpy
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import judge
from benchmarks.synthetic import write_dataset
from benchmarks.timing import SHARED, SUBMISSIONS, header, ratio, row
from judge.data.dataset import Attribute, Dataset
from judge.data.load import load_dataset
from judge.data.read_options import ReadOptions


def against_scikit_learn(folder: Path) -> None:
    from sklearn.model_selection import cross_val_score
    from sklearn.tree import DecisionTreeClassifier

    calc_scores = runpy.run_path(str(SUBMISSIONS / "counts/info_gain.py"))["calc_scores"]
    ours, theirs = judge.TreeClassifier(calc_scores), DecisionTreeClassifier(criterion="entropy")

    def public(*names: str) -> dict[str, Dataset]:
        paths = [SHARED / f"data/{name}.csv" for name in names if SHARED.is_dir()]
        return {path.stem: load_dataset(path, ReadOptions()) for path in paths}

    def made(shape: str, rows: int) -> dict[str, Dataset]:
        path = write_dataset(folder, shape, rows)
        return {f"{shape}, {rows:,} rows": load_dataset(path, ReadOptions())}

    def ten_folds(dataset: Dataset) -> None:
        # A copy, since the judge would not sort the same dataset twice.
        assert judge.evaluate(calc_scores, replace(dataset)).precision

    if not SHARED.is_dir():
        print("The public datasets are left out: they need ../shared.\n")
    header("Work", "Dataset", "Judge", "scikit-learn", "Ratio")
    one_tree = public("heart", "magic", "phoneme", "spambase") | made("wide", 2000)
    one_tree |= made("many classes", 20_000) | made("very deep", 1000) | made("plain", 200_000)
    for name, data in one_tree.items():
        _compare("`fit`", name, *[partial(m.fit, data.cells, data.labels) for m in (ours, theirs)])
    _compare("`predict`", name, *[partial(m.predict, data.cells) for m in (ours, theirs)])

    folded = {f"{name}, as numbers": _as_numbers(data) for name, data in public("german").items()}
    for name, data in (folded | made("all discrete", 20_000) | made("heavy ties", 20_000)).items():
        peer = partial(cross_val_score, theirs, data.cells, data.labels, cv=10)
        _compare("Ten folds", name, partial(ten_folds, data), peer)


def _as_numbers(dataset: Dataset) -> Dataset:
    return replace(dataset, attributes=tuple(Attribute(each.name) for each in dataset.attributes))


def _compare(work: str, dataset: str, *contenders: Callable[[], object]) -> None:
    """The least CPU time of nine turns each, or of as many as start within five seconds."""
    times: list[list[float]] = [[], []]
    while len(times[0]) < 9 and sum(map(sum, times)) < 5:
        for contender, taken in zip(contenders, times, strict=True):
            started = time.thread_time()
            contender()
            taken.append(time.thread_time() - started)
    ours, theirs = map(min, times)
    row(work, dataset, f"{1000 * ours:,.1f} ms", f"{1000 * theirs:,.1f} ms", ratio(theirs, ours))
