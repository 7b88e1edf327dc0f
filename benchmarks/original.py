"""The judge beside the C++ original, and beside the bare cost of a submission's own calls."""

import runpy
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import judge
from benchmarks.timing import (
    JUDGE,
    SHARED,
    SUBMISSIONS,
    header,
    need_the_original,
    peak_mib,
    ratio,
    row,
    seconds,
)

LISTS, COUNTS = SUBMISSIONS / "info_gain.py", SUBMISSIONS / "counts/info_gain.py"
CPP = SHARED / "reference/info_gain.cpp"
STYLES = [SHARED / f"scorers/{name}.py" for name in ("loop", "indexed", "counter", "with_numpy")]


def build(folder: Path) -> tuple[Path, float]:
    """The original with its information gain, and how long it takes to compile."""
    need_the_original()
    program = folder / "original"
    return program, seconds("bash", SHARED / "reference/build", CPP, program)


def against_the_original(folder: Path) -> None:
    program, compiling = build(folder)
    seconds(JUDGE, CPP)  # Warms the cache of the precompiled header.
    print(f"The original compiles in {compiling:.2f} s.\n")
    header("Dataset", "Submission", "Judge", "Original's run", "Against compile + run", "Run alone")
    for name in ("heart", "german", "wdbc"):
        dataset = SHARED / f"data/{name}.csv"
        running = seconds(program, stdin=dataset)
        for submission in (LISTS, CPP, *(STYLES if name == "heart" else [COUNTS])):
            ours = seconds(JUDGE, submission, stdin=dataset)
            ratios = ratio(compiling + running, ours), ratio(running, ours)
            shown = "counts/info_gain.py" if submission == COUNTS else submission.name
            row(name, f"`{shown}`", ours, running, *ratios)


def overhead(folder: Path) -> None:
    need_the_original()
    header("Submission, on wdbc", "Its calls alone", "Judge", "Ratio", "Peak memory")
    for submission in (LISTS, *STYLES[:2]):
        command = JUDGE, submission, "--dataset", "wdbc"
        bare = seconds_in_calls(submission, partial(judge.evaluate, dataset="wdbc"))
        whole = seconds(*command)
        row(
            f"`{submission.name}`", bare, whole, ratio(whole, bare), f"{peak_mib(*command):.0f} MiB"
        )


def seconds_in_calls(submission: Path, work: Callable[[Callable], object]) -> float:
    """How long its function runs while `work` is done with it, in this process."""
    calc_score, total = runpy.run_path(str(submission))["calc_score"], 0.0

    def timed(label_groups: list[list[int]]) -> float:
        nonlocal total
        started = time.perf_counter()
        score = calc_score(label_groups)
        total += time.perf_counter() - started
        return score

    work(timed)
    return total
