"""Noticing processes that outlive the judge."""

import sys
import time
from contextlib import contextmanager

import psutil

_PR_SET_CHILD_SUBREAPER = 36


@contextmanager
def no_orphans():
    """On Linux, orphans of what runs inside are handed to this process, which looks for them."""
    if sys.platform == "linux":
        from judge.runner.confinement.kernel import call

        call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before = set(psutil.Process().children(recursive=True))
    yield
    deadline = time.monotonic() + 3
    while orphans := [child for child in _living_children() if child not in before]:
        if time.monotonic() > deadline:
            commands = [orphan.cmdline() for orphan in orphans]
            for orphan in orphans:
                orphan.kill()
            raise AssertionError(f"left running: {commands}")
        time.sleep(0.02)


def _living_children():
    children = psutil.Process().children(recursive=True)
    return [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
