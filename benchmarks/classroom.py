"""How fast `judge grade` gets through a class, against compiling and running the original."""

import itertools
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import judge
from benchmarks.original import seconds_in_calls
from benchmarks.timing import JUDGE, SHARED, header, need_the_original, once, peak_mib, ratio, row
from judge.runner.limits import CALL_CPU_SECONDS
from judge.support.machine import core_count

ORIGINALS_PER_CORE = 5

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


def _source(style: str) -> str:
    return _WITH_COUNT if style == "count" else (SHARED / "scorers" / f"{style}.py").read_text()


def grading(folder: Path) -> None:
    """Set STUDENTS to other sizes, such as "300 3000"."""
    need_the_original()
    original = seconds_per_original(folder)
    once(JUDGE, "new", folder / "assignment")
    print(f"With every core busy, the original takes {original:.2f} s a submission.\n")
    ratios = "Against the students' calls alone", "Rate against the original"
    header("Students", "Judge", *ratios, "Peak memory", "Unchanged rerun")
    for size in map(int, os.environ.get("STUDENTS", "30 300").split()):
        make_class(students := folder / f"class-{size}", size)
        command = JUDGE, "grade", folder / "assignment", students, "--out", folder / f"out-{size}"
        started = time.perf_counter()
        peak = peak_mib(*command, every_seconds=0.5)
        first = time.perf_counter() - started
        calls = seconds_on_all_cores(_seconds_in_own_calls, students)
        ratios = ratio(first, calls), ratio(original * size, first)
        row(size, first, *ratios, f"{peak:.0f} MiB", once(*command))


def seconds_on_all_cores(measure: Callable[[Path], float], students: Path) -> float:
    """The sum of what is measured for each submission, shared evenly among the cores."""
    with ProcessPoolExecutor(core_count()) as pool:
        return sum(pool.map(measure, sorted(students.iterdir()))) / core_count()


def _seconds_in_own_calls(submission: Path) -> float:
    def default_tests(calc_score: Callable) -> None:
        judge.check(calc_score, "info_gain")
        judge.check(calc_score, "info_gain", values=True, any_base=True)
        judge.evaluate(calc_score, "heart")

    if submission.read_text().startswith(_ENDLESS):
        return CALL_CPU_SECONDS
    try:
        return seconds_in_calls(submission, default_tests)
    except (SyntaxError, KeyError):  # It has no function to call.
        return 0.0


def seconds_per_original(folder: Path) -> float:
    script = '"$0/build" "$0/info_gain.cpp" "$1" && "$1" < "$0/../data/heart.csv"'
    programs = [folder / f"original-{n}" for n in range(ORIGINALS_PER_CORE * core_count())]
    started = time.perf_counter()
    with ThreadPoolExecutor(core_count()) as pool:
        list(pool.map(partial(once, "sh", "-c", script, SHARED / "reference"), programs))
    return (time.perf_counter() - started) / len(programs)
