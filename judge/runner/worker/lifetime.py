"""Resource limits, and ending with the judge however the judge ends."""

import os
import sys


def limit(memory_mib: int, file_bytes: int = 0, cpu_seconds: int | None = None) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: file_bytes}
    if cpu_seconds:
        limits[resource.RLIMIT_CPU] = cpu_seconds
    if sys.platform == "linux":  # macOS rejects this one; there the watchdog alone checks memory.
        limits[resource.RLIMIT_AS] = memory_mib << 20
        _volunteer_for_the_oom_killer()
    for kind, amount in limits.items():
        hard = resource.getrlimit(kind)[1]
        allowed = amount if hard == resource.RLIM_INFINITY else min(amount, hard)
        resource.setrlimit(kind, (allowed, allowed))


def watch_judge(judge_pid: int) -> None:
    """End with the judge, on systems whose kernel will not see to it."""
    import threading

    import psutil

    def watch() -> None:
        try:
            psutil.Process(judge_pid).wait()
        finally:
            if sys.platform != "win32":
                os.killpg(0, 9)
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _volunteer_for_the_oom_killer() -> None:
    """If the machine has less memory than the limit, lose the submission and keep the judge."""
    try:
        with open("/proc/self/oom_score_adj", "wb") as file:
            file.write(b"1000")
    except OSError:
        pass
