"""A worker whose job is to run the compiler, confined to a scratch folder."""

from __future__ import annotations

import os
import signal

from judge.runner.confinement import confine_compiler
from judge.runner.worker import lifetime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

CANNOT_RUN = 127


def compile_confined(job: dict[str, Any]) -> NoReturn:
    """Exit with the compiler's status. Stay beside it, to end all its processes with the judge."""
    status = CANNOT_RUN
    try:
        os.chdir(job["scratch"])
        lifetime.limit(job["memory_mib"], job["file_mib"] << 20, job["cpu_seconds"])
        signal.signal(signal.SIGTERM, lambda *_: os.killpg(0, signal.SIGKILL))
        confine_compiler(job)
        environment = {"PATH": job["path"], "TMPDIR": ".", "LC_ALL": "C", "CCACHE_DISABLE": "1"}
        status = abs(os.spawnve(os.P_WAIT, job["command"][0], job["command"], environment))
    finally:
        os._exit(status)
