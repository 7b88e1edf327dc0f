"""Enforcing limits from the judge's side, where no submission can switch them off."""

import threading

from judge.runner import usage
from judge.runner.limits import CALL_IDLE_SECONDS, MAX_THREADS, Limits
from judge.runner.process import WorkerProcess
from judge.verdicts import Failure, Verdict

TICK_SECONDS = 0.05


class Watchdog:
    """Stops a worker that passes a limit, which also ends any read or write that is blocked on it.

    Time is counted in ticks, so a judge that is suspended and resumed costs the submission nothing.
    """

    def __init__(self, process: WorkerProcess, limits: Limits) -> None:
        self.cpu_seconds = self.peak_memory_mib = 0.0
        self.failure: Failure | None = None
        self.stuck = False
        """The failure is one call's, rather than the whole run's."""

        # The session keeps these up to date.
        self.waiting = False
        self.replies = self.calls = 0
        self.call_cpu_seconds = limits.call_cpu_seconds
        self.call_idle_seconds = CALL_IDLE_SECONDS

        self._process, self._limits = process, limits
        self._total_idle_seconds = self._idle_at_reply = self._cpu_at_reply = 0.0
        self._replies_seen = 0
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Take the last measurements. Call it before the process is reaped."""
        if not self._stopped.is_set():
            self._stopped.set()
            self._thread.join()
            self._measure()

    def _watch(self) -> None:
        while not self.failure:
            if self._stopped.wait(TICK_SECONDS):
                return
            self.failure = self._check()
        self._process.interrupt()
        self._stopped.wait(4 * TICK_SECONDS)  # Time to say where it was.
        self._process.kill()

    def _measure(self) -> usage.Usage:
        now = usage.measure(self._process.pid)
        self.cpu_seconds = max(self.cpu_seconds, now.cpu_seconds)
        self.peak_memory_mib = max(self.peak_memory_mib, now.memory_mib)
        return now

    def _check(self) -> Failure | None:
        limits, cpu_before = self._limits, self.cpu_seconds
        now = self._measure()
        if self.waiting and self.cpu_seconds == cpu_before and not now.runnable:
            self._total_idle_seconds += TICK_SECONDS
        if self.replies != self._replies_seen or not self.waiting:
            self._replies_seen = self.replies
            self._cpu_at_reply, self._idle_at_reply = self.cpu_seconds, self._total_idle_seconds

        if now.memory_mib > limits.memory_mib:
            return out_of_memory(limits)
        if now.threads > MAX_THREADS:
            return Failure(Verdict.RE, f"submissions cannot run more than {MAX_THREADS} threads")
        if self.cpu_seconds > (allowed := limits.total_cpu_seconds(self.calls)):
            self.stuck = self.cpu_seconds - self._cpu_at_reply > allowed / 2
            return out_of_time(allowed)
        if self.cpu_seconds - self._cpu_at_reply > self.call_cpu_seconds:
            self.stuck = True
            message = f"it gave no answer in {self.call_cpu_seconds:.3g} s of CPU time"
            return Failure(Verdict.TLE, message, hint="Look for a loop that never ends.")
        idle_in_call = self._total_idle_seconds - self._idle_at_reply
        self.stuck = idle_in_call > self.call_idle_seconds
        if self.stuck or self._total_idle_seconds > limits.total_idle_seconds:
            message = f"it slept or waited for {self._total_idle_seconds:.0f} s"
            return Failure(Verdict.TLE, message)
        return None


def out_of_time(cpu_seconds: float) -> Failure:
    return Failure(Verdict.TLE, f"the run took more than {cpu_seconds:g} s of CPU time")


def out_of_memory(limits: Limits) -> Failure:
    return Failure(Verdict.MLE, f"it needed more than {limits.memory_mib} MiB of memory")
