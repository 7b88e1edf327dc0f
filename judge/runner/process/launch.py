"""Starting a process that inherits nothing from the judge but three pipes.

On Linux it is forked from a server that has never seen a dataset or a submission. That spares it
an interpreter's start-up, and ties its life to the judge's process and not to one of its threads.
"""

import _socket  # Importing `socket` would add to every command's start-up.
import atexit
import marshal
import os
import signal
import subprocess
import sys
import threading
from array import array
from contextlib import suppress
from typing import Any

from judge.support.bundled import PACKAGE

_INHERITED = ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONHOME"]
if sys.platform != "linux":  # Libraries look for these, and files are not confined there.
    _INHERITED += ["HOME", "TMPDIR", "SYSTEMROOT", "WINDIR", "USERPROFILE", "TEMP", "TMP"]
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Each thread of a numerical library or of malloc reserves address space, which is limited.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLCONFIGDIR": "/tmp" if sys.platform == "linux" else "",
    "MPLBACKEND": "agg",
    # Without these, glibc hands large arrays back to the kernel and faults them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


def _python(module: str, stdin: int, stdout: int, stderr: int) -> "subprocess.Popen[bytes]":
    # A virtual environment's own executable is only a launcher on Windows.
    python = getattr(sys, "_base_executable", sys.executable)
    start = f"import sys; sys.path[0] = sys.argv.pop(); from {module} import main; main()"
    return subprocess.Popen(
        [python, "-S", "-u", "-c", start, str(PACKAGE.parent)],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=PACKAGE.anchor,
        env={name: os.environ[name] for name in _INHERITED if name in os.environ} | _ENVIRONMENT,
        start_new_session=True,
    )


def _socket_pair() -> tuple[_socket.socket, _socket.socket]:
    pair = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
    for end in pair:
        end.settimeout(None)  # Whatever default the program around the judge has set.
    return pair


class Spawned:
    """A worker in an interpreter of its own."""

    def __init__(self, streams: tuple[int, int, int]) -> None:
        self._popen = _python("judge.runner.worker.main", *streams)
        self.pid: int | None = self._popen.pid

    def wait(self, seconds: float | None) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._popen.wait(seconds)
        return None

    def kill(self, number: int) -> None:
        if sys.platform == "win32":
            self._popen.kill()
        else:
            os.killpg(self._popen.pid, number)

    def release(self) -> None:
        self._popen.wait()


class Forked:
    """A worker of the fork server's, which sends its id and then its status over a link."""

    def __init__(self, streams: tuple[int, int, int], view: dict[str, Any]) -> None:
        self._link, far_end = _socket_pair()
        self._lock = threading.Lock()
        self._pid: int | None = None
        self._status: int | None = None
        try:
            _server.ask(view, streams, far_end.fileno())
        finally:
            far_end.close()

    @property
    def pid(self) -> int | None:
        """Waits for the fork. The id is not reused before `release`, even if the worker ends."""
        with self._lock:
            if self._pid is None:
                self._pid = self._next_number(otherwise=0)
        return self._pid or None

    def wait(self, seconds: float | None) -> int | None:
        if not self.pid:
            return 1
        if self._status is None:
            self._link.settimeout(seconds)
            with suppress(TimeoutError):  # If the server is gone, it took the worker with it.
                self._status = self._next_number(otherwise=-signal.SIGKILL)
        return self._status

    def kill(self, number: int) -> None:
        if pid := self.pid:
            os.killpg(pid, number)

    def release(self) -> None:
        self.wait(None)
        self._link.close()

    def _next_number(self, otherwise: int) -> int:
        return int(self._link.recv(16) or otherwise)


class _ForkServer:
    """Started on first use, and again if it dies. It ends when its socket closes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], _socket.socket] | None = None

    def ask(self, view: dict[str, Any], streams: tuple[int, int, int], link: int) -> None:
        with self._lock:
            if not self._running or self._running[0].poll() is not None:
                self.stop()
                requests, far_end = _socket_pair()
                module = "judge.runner.worker.fork_server"
                # If it cannot start, it says why through its first worker's pipe.
                self._running = _python(module, far_end.fileno(), streams[2], streams[2]), requests
                far_end.close()
            descriptors = _socket.SOL_SOCKET, _socket.SCM_RIGHTS, array("i", [*streams, link])
            self._running[1].sendmsg([marshal.dumps(view)], [descriptors])

    def stop(self) -> None:
        if self._running:
            server, requests = self._running
            requests.close()
            server.wait()

    def disown(self) -> None:
        """In a forked copy of the judge, which must not keep its parent's server alive."""
        if self._running:
            server, requests = self._running
            requests.close()
            server.returncode = 0  # It is not this process's to wait for.
        self._lock, self._running = threading.Lock(), None


_server = _ForkServer()
if sys.platform == "linux":
    atexit.register(_server.stop)
    os.register_at_fork(after_in_child=_server.disown)
