"""A session with a submission in a worker process, whose every reply is checked."""

import signal
from typing import Any

from judge.runner import protocol
from judge.runner.limits import Limits
from judge.runner.process import WorkerProcess
from judge.runner.session import Emit, Session, Spent
from judge.runner.watchdog import Watchdog, out_of_memory
from judge.runner.worker.counts import MAX_SPLITS_PER_CALL
from judge.splits import Splits
from judge.support.errors import JudgeError
from judge.verdicts import Failure, Verdict

_CPU_SECONDS_PER_COUNTED_SPLIT = 0.001
_SIGNALS = {
    "SIGSEGV": "it crashed with a segmentation fault (SIGSEGV)",
    "SIGBUS": "it crashed with a bus error (SIGBUS)",
    "SIGABRT": "it aborted (SIGABRT), as a failed assertion or a damaged heap makes it do",
    "SIGFPE": "it crashed with an arithmetic fault (SIGFPE), such as an integer division by zero",
    "SIGILL": "it crashed on an illegal instruction (SIGILL)",
    "SIGSYS": "submissions cannot write files, use the network, or start or signal processes",
}


class ProcessSession(Session):
    def __init__(self, job: dict[str, Any], limits: Limits, patience_seconds: float | None) -> None:
        """`patience_seconds` shortens the limits on one call, for reproducing a time-out."""
        super().__init__()
        self._limits, self._patience_seconds = limits, patience_seconds
        self._process = WorkerProcess(job | {"memory_mib": limits.memory_mib})
        self._watchdog = Watchdog(self._process, limits)
        self._loaded: tuple[bytes, bytes] | Failure | None = None
        self._alive = True

    @property
    def form(self) -> bytes:
        return self._await_load()[0]

    @property
    def load_report(self) -> bytes:
        """What else the worker had to say once it had loaded."""
        return self._await_load()[1]

    @property
    def spent(self) -> Spent:
        return Spent(self._watchdog.cpu_seconds, self._watchdog.peak_memory_mib)

    @property
    def output(self) -> str:
        return self._process.output

    @property
    def alive(self) -> bool:
        return self._alive

    def close(self) -> None:
        self._alive = False
        try:
            self._watchdog.stop()
        finally:
            self._process.close()

    def _await_load(self) -> tuple[bytes, bytes]:
        if self._loaded is None:
            try:
                self._loaded = self._load()
            except Failure as failure:
                self._loaded = failure
        if isinstance(self._loaded, Failure):
            raise self._loaded
        return self._loaded

    def _load(self) -> tuple[bytes, bytes]:
        try:
            self.confinement = self._receive(protocol.CONFINED)[1].decode()
        except Failure as failure:
            raise JudgeError(
                f"the worker did not start: {failure.fault.message}\n{self.output}"
            ) from None
        try:
            while (frame := self._receive(protocol.LOADED, protocol.SCORES))[0] != protocol.LOADED:
                pass
        except Failure as failure:
            if failure.fault.verdict in (Verdict.RE, Verdict.BAD_SCORE):
                failure.fault.verdict = Verdict.CE
            raise
        form, _, report = frame[1].partition(b"\n")
        if form == protocol.COUNTS:
            self._process.widen_pipes()
        return form, report

    def _run(self, splits: Splits, emit: Emit) -> None:
        watchdog, left = self._watchdog, len(splits)
        batch = min(left, MAX_SPLITS_PER_CALL) if self.reads_counts else 0
        allowed = self._limits.call_cpu_seconds + batch * _CPU_SECONDS_PER_COUNTED_SPLIT
        watchdog.call_cpu_seconds = self._patience_seconds or allowed
        watchdog.call_idle_seconds = self._patience_seconds or watchdog.call_idle_seconds
        watchdog.calls += left
        watchdog.waiting = True
        self._process.send(protocol.request_bytes(splits))
        try:
            while left:
                scores = self._receive(protocol.SCORES, max_scores=left)[1]
                left -= len(scores) // 8
                emit(scores)
        except Failure as failure:
            # A worker that lives to report has first sent every score before the fault.
            if self._alive and not self.reads_counts:
                failure.index = len(splits) - left
            failure.by_one_call = failure.fault.verdict != Verdict.TLE or watchdog.stuck
            raise

    def _receive(self, *kinds: bytes, max_scores: int = 0) -> tuple[bytes, bytes]:
        watchdog = self._watchdog
        watchdog.waiting = True
        try:
            kind, payload = protocol.read_frame(self._process.replies, max_scores)
            while kind == protocol.IMPORTING:
                watchdog.replies += 1
                kind, payload = protocol.read_frame(self._process.replies, max_scores)
            if kind == protocol.FAILED:
                raise self._reported(protocol.read_failure(payload))
            if kind not in kinds:
                raise protocol.Garbled
        except protocol.Garbled:
            self.close()
            garbled = Failure(Verdict.RE, "it wrote into the pipe that carries its scores")
            raise watchdog.failure or garbled from None
        except EOFError:
            raise self._ended() from None
        finally:
            watchdog.waiting = False
        watchdog.replies += 1
        return kind, payload

    def _reported(self, failure: Failure) -> Failure:
        if self._watchdog.failure:
            cause = self._watchdog.failure
        elif failure.fault.verdict == Verdict.MLE:
            cause = out_of_memory(self._limits)
        else:
            return failure
        self.close()
        cause.fault.traceback = failure.fault.traceback
        return cause

    def _ended(self) -> Failure:
        """Work out why the pipe closed."""
        self._watchdog.stop()
        status = self._process.wait(0.5)
        self.close()
        if self._watchdog.failure:
            return self._watchdog.failure
        if status is None:
            return Failure(Verdict.RE, "it closed the pipe that carries its scores")
        # OpenBLAS exits when memory is short, and the kernel kills when the machine's is.
        if status == -9 or "Memory allocation still failed" in self.output:
            return out_of_memory(self._limits)
        if status >= 0:
            return Failure(Verdict.RE, f"it ended its process with exit status {status}")
        name = next((s.name for s in signal.Signals if s == -status), f"signal {-status}")
        return Failure(Verdict.RE, _SIGNALS.get(name, f"it was ended by {name}"))
