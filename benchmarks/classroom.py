"""How fast `judge grade` gets through a class, against compiling and running the original.

python benchmarks/classroom.py [SIZE]
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from judge.runner.usage import core_count

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
ORIGINALS_PER_CORE = 3

STYLES_PER_100 = {"count": 25, "loop": 20, "indexed": 20, "counter": 15, "with_numpy": 10}
BROKEN_PER_100 = 9
"""The hundredth is endless."""

_WITH_COUNT = """\
from math import log2


def entropy(positive, total):
    if not 0 < positive < total:
        return 0.0
    p = positive / total
    return -p * log2(p) - (1 - p) * log2(1 - p)


def calc_score(label_groups):
    counts = [(group.count(1), len(group)) for group in label_groups]
    rows = sum(size for _, size in counts)
    before = entropy(sum(positive for positive, _ in counts), rows)
    return before - sum(size / rows * entropy(positive, size) for positive, size in counts)
"""
_ENDLESS = "def calc_score(label_groups):\n    while True:\n        pass\n"
_BREAKAGES = (
    ("return before - ", "return -before + "),
    ("size / rows * ", ""),
    ("if not 0 < positive < total", "if positive == total"),
    ("size / rows", "size // rows"),
    ("def calc_score", "def calcScore"),
    ("(positive, total):", "(positive, total)"),
    ("return before - ", "before - "),
    ("group.count(1)", "group.count(0)"),
    (" - (1 - p) * log2(1 - p)", ""),
)


class Timing(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    """With all the processes that it started."""
    peak_mib: float
    """Of the largest one process."""


def make_class(folder: Path, size: int) -> None:
    """Write `size` submissions, no two alike, in the same mix for every hundred."""
    hundred = [_source(style) for style, share in STYLES_PER_100.items() for _ in range(share)]
    hundred += [_WITH_COUNT.replace(*breakage) for breakage in _BREAKAGES[:BROKEN_PER_100]]
    hundred.append(_ENDLESS)
    mixed = [hundred[place * 37 % 100] for place in range(100)]  # A small class has every style.
    folder.mkdir(parents=True, exist_ok=True)
    for number, source in zip(range(1, size + 1), itertools.cycle(mixed), strict=False):
        renamed = source.replace("entropy", f"entropy_{number}")
        (folder / f"student-{number:04}.py").write_text(f"{renamed}\nSTUDENT = {number}\n")


def time_grading(folder: Path, size: int) -> tuple[Timing, Timing]:
    """The first grading, and a rerun with nothing changed."""
    judge = [sys.executable, "-m", "judge"]
    make_class(folder / "class", size)
    _timed([*judge, "new", folder / "assignment"])
    command = [*judge, "grade", folder / "assignment", folder / "class", "--out", folder / "out"]
    return _timed(command), _timed(command)


def time_original(folder: Path) -> Timing:
    """For each submission, with every core compiling and running its share of a sample."""
    script = '"$0/build" "$0/info_gain.cpp" "$1" && "$1" < "$0/../data/heart.csv"'
    count = ORIGINALS_PER_CORE * core_count()
    commands = [["sh", "-c", script, SHARED / "reference", folder / f"a{n}"] for n in range(count)]
    started = time.perf_counter()
    with ThreadPoolExecutor(core_count()) as pool:
        timings = list(pool.map(_timed, commands))
    cpu_seconds = sum(timing.cpu_seconds for timing in timings)
    return Timing((time.perf_counter() - started) / count, cpu_seconds / count, timings[0].peak_mib)


def main(size: int = 300) -> None:
    if not SHARED.is_dir():
        print("Skipped: ../shared, which has the scorers and the original, is absent.")
        return
    with tempfile.TemporaryDirectory() as folder:
        original = time_original(Path(folder))
        first, rerun = time_grading(Path(folder), size)
    print(f"{size} students on {core_count()} cores: {first.peak_mib:.0f} MiB at most a process")
    for clock, ours, theirs in zip(("wall", "CPU"), first, original, strict=False):
        print(
            f"{clock}: {ours:.1f} s, {ours / size:.3f} s each, against the original's "
            f"{theirs:.2f} s: {theirs * size / ours:.1f}× its rate"
        )
    print(f"rerun: {rerun.wall_seconds:.2f} s wall, {rerun.cpu_seconds:.2f} s CPU")


def _source(style: str) -> str:
    return _WITH_COUNT if style == "count" else (SHARED / "scorers" / f"{style}.py").read_text()


def _timed(command: list[str | Path]) -> Timing:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Timing(time.perf_counter() - started, cpu_seconds, usage.ru_maxrss / 1024)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
