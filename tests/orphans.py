"""Noticing processes that outlive the judge."""

import itertools
import os
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

GRACE_SECONDS = 10

_blocks = itertools.count()


@contextmanager
def no_orphans():
    """On Linux, nothing that is started inside may go on running once it has lost its parent.

    Other tests' browsers and servers come and go meanwhile, so what starts inside is marked. The
    mark is a resource limit that Linux ignores, which even a process with a new session and an
    empty environment inherits.
    """
    if sys.platform != "linux":
        yield
        return
    this, mark = psutil.Process(), os.getpid() << 20 | next(_blocks)
    before = this.rlimit(psutil.RLIMIT_LOCKS)
    this.rlimit(psutil.RLIMIT_LOCKS, (mark, before[1]))
    try:
        yield
    finally:
        this.rlimit(psutil.RLIMIT_LOCKS, before)
    deadline = time.monotonic() + GRACE_SECONDS
    while orphans := _orphans(mark):
        if time.monotonic() > deadline:
            commands = [orphan.cmdline() for orphan in orphans]
            for orphan in orphans:
                orphan.kill()
            raise AssertionError(f"left running: {commands}")
        time.sleep(0.02)


def _orphans(mark):
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            if f" {mark} " in Path(f"/proc/{pid}/limits").read_text():
                process = psutil.Process(pid)
                if process.status() != psutil.STATUS_ZOMBIE and process.ppid() != os.getpid():
                    found.append(process)
    return found
