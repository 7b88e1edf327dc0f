"""How a worker gives up its rights before any of a submission runs. See docs/confinement.md.

Both functions must be called while the process has one thread, and return the guards in force.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FULL = "landlock+seccomp"
UNPRIVILEGED_USER = "unprivileged-user+seccomp"
NONE = "none"


def confine_submission(job: dict[str, Any]) -> str:
    """Also puts the installed packages on `sys.path`."""
    if sys.platform == "linux":
        from judge.runner.confinement import linux

        return linux.confine_submission(job)
    return _unconfined(job)


def confine_compiler(job: dict[str, Any]) -> str:
    if sys.platform == "linux":
        from judge.runner.confinement import linux

        return linux.confine_compiler(job)
    return _unconfined(job)


def _unconfined(job: dict[str, Any]) -> str:
    from judge.runner.worker import lifetime

    sys.path += job["packages"]
    lifetime.watch_judge(job["judge_pid"])
    return NONE
