"""What a process has used, measured from outside it."""

import os
import sys
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float = 0.0
    memory_mib: float = 0.0
    threads: int = 0
    runnable: bool = False
    """It is known to be waiting for the CPU or the disk, rather than by its own choice."""


def from_proc(pid: int) -> Usage:
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        status = Path(f"/proc/{pid}/status").read_bytes()
    except OSError:
        return Usage()
    # Unlike `ru_maxrss`, VmHWM does not start from the parent's peak. An ended process has none.
    peak_kib = status.partition(b"VmHWM:")[2].split()[:1] or [b"0"]
    cpu_seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return Usage(cpu_seconds, int(peak_kib[0]) / 1024, int(fields[17]), fields[0] in b"RD")


def from_psutil(pid: int) -> Usage:
    import psutil

    try:
        process = psutil.Process(pid)
        times = process.cpu_times()
        memory_mib = process.memory_info().rss / 2**20
        return Usage(times.user + times.system, memory_mib, process.num_threads())
    except psutil.Error:
        return Usage()


measure = from_proc if sys.platform == "linux" else from_psutil
