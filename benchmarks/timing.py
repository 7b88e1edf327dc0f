"""Timing whole processes, and printing tables."""

import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SUBMISSIONS = ROOT / "submissions"
JUDGE = Path(sys.executable).with_name("judge")


class Unavailable(Exception):
    """A table cannot be measured here, for the reason given."""


def need_the_original() -> None:
    if not SHARED.is_dir() or not shutil.which("g++"):
        raise Unavailable("it needs ../shared and g++")


def once(*command: object, stdin: Path | None = None) -> float:
    with Path(stdin or "/dev/null").open("rb") as source:
        started = time.perf_counter()
        done = subprocess.run(list(map(str, command)), stdin=source, capture_output=True)
        elapsed = time.perf_counter() - started
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr.decode()}")
    return elapsed


def seconds(*command: object, stdin: Path | None = None) -> float:
    """The median wall time of five runs, or of as many as start within three seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        times.append(once(*command, stdin=stdin))
    return statistics.median(times)


def peak_mib(*command: object, every_seconds: float = 0.02) -> float:
    """The most resident memory that a process and its descendants held together."""
    quiet = subprocess.DEVNULL
    process = psutil.Popen(list(map(str, command)), stdin=quiet, stdout=quiet, stderr=quiet)
    peak = 0
    while process.poll() is None:
        try:
            family = {m.pid: m for m in (process, *process.children(recursive=True))}
            memory = {pid: member.memory_info() for pid, member in family.items()}
            # Between vfork and exec, a child shows its parent's memory as its own.
            own = [memory[pid] for pid, m in family.items() if memory[pid] != memory.get(m.ppid())]
            peak = max(peak, sum(each.rss for each in own))
        except psutil.Error:
            continue
        with suppress(psutil.TimeoutExpired):
            process.wait(every_seconds)
    return peak / 2**20


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    shown = (f"{cell:.2f} s" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(shown) + " |", flush=True)


def ratio(numerator: float, denominator: float) -> str:
    value = numerator / denominator
    return f"{value:.{(value < 3) + (value < 100)}f}×"
