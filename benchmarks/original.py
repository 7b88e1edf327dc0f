"""The judge beside the C++ original, and beside the bare cost of a submission's own calls."""

import runpy
import sys
import time
from pathlib import Path

import judge
from benchmarks.timing import (
    JUDGE,
    ROOT,
    SHARED,
    SUBMISSIONS,
    Unavailable,
    header,
    need_the_original,
    peak_mib,
    ratio,
    row,
    seconds,
)
from judge.runner.process import package_folders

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
    for name in ("heart", "saheart", "wdbc", "german"):
        dataset = SHARED / f"data/{name}.csv"
        running = seconds(program, stdin=dataset)
        styles = STYLES if name in ("heart", "wdbc") else []
        for submission in (SUBMISSIONS / "info_gain.py", CPP, *styles):
            ours = seconds(JUDGE, submission, stdin=dataset)
            ratios = ratio(compiling + running, ours), ratio(running, ours)
            row(name, f"`{submission.name}`", ours, running, *ratios)


def overhead(folder: Path) -> None:
    need_the_original()
    header("Submission, on wdbc", "Its calls alone", "Judge", "Ratio", "Peak memory")
    for submission in (SUBMISSIONS / "info_gain.py", *STYLES):
        command = JUDGE, submission, "--dataset", "wdbc"
        bare, whole = _bare_seconds(submission), seconds(*command)
        row(
            f"`{submission.name}`", bare, whole, ratio(whole, bare), f"{peak_mib(*command):.0f} MiB"
        )


def confinement(folder: Path) -> None:
    """A worker's start, up to where it would load the submission, with the guards and without."""
    if sys.platform != "linux":
        raise Unavailable("only Linux confines")
    job = {"kind": "python", "packages": package_folders(), "hidden": [str(ROOT / "judge")]}
    start = f"import os, sys; sys.path[0] = {str(ROOT)!r}; import judge.runner.worker.python as w"
    imports = f"{start}; import judge.runner.confinement.linux; del sys.path[0]"
    confine = f"{imports}; w.confine_submission({job} | {{'judge_pid': os.getppid()}})"
    bare, confined = (seconds(sys.executable, "-S", "-c", code) for code in (start, confine))
    print(f"Confinement adds {1000 * (confined - bare):.0f} ms to a worker's start.")


def _bare_seconds(submission: Path) -> float:
    calc_score, total = runpy.run_path(str(submission))["calc_score"], 0.0

    def timed(label_groups: list[list[int]]) -> float:
        nonlocal total
        started = time.perf_counter()
        score = calc_score(label_groups)
        total += time.perf_counter() - started
        return score

    judge.evaluate(timed, "wdbc")
    return total
