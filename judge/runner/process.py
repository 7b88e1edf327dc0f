"""Starting a worker that inherits nothing from the judge, and making sure that it ends."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any, cast

from judge.runner import protocol
from judge.support.bundled import DATASETS, PACKAGE, SUBMISSIONS
from judge.support.errors import JudgeError

SCREENFUL_BYTES = 4000
SCREENFUL_LINES = 40

_START = (
    "import sys; sys.path[0] = sys.argv.pop(); from judge.runner.worker.main import main; main()"
)
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONHOME", "SYSTEMROOT")
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Each thread of a numerical library or of malloc reserves address space, which is limited.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    # matplotlib will not load unless it has a folder that looks writable. It copes if it is not.
    "MPLCONFIGDIR": "/tmp" if sys.platform == "linux" else "",
    "MPLBACKEND": "agg",
    # Without these, glibc hands large arrays back to the kernel and faults them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


def package_folders() -> list[str]:
    """Where installed packages are. The rest of `sys.path` may hold anything."""
    folders = (Path(entry) for entry in sys.path)
    return [str(f.resolve()) for f in folders if f.name in ("site-packages", "dist-packages")]


class WorkerProcess:
    """On Linux it dies with the thread that made it, so make it on one that outlasts it."""

    def __init__(self, job: dict[str, Any]) -> None:
        # A virtual environment's own executable is only a launcher on Windows.
        python = getattr(sys, "_base_executable", sys.executable)
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        try:
            self._popen = subprocess.Popen(
                [python, "-S", "-u", "-c", _START, str(PACKAGE.parent)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=PACKAGE.anchor,
                env=inherited | _ENVIRONMENT,
                start_new_session=True,
            )
        except OSError as error:
            raise JudgeError(f"cannot start a process: {error}") from error
        self.pid = self._popen.pid
        self.requests = cast(IO[bytes], self._popen.stdin)
        self.replies = cast(IO[bytes], self._popen.stdout)
        self._printed = bytearray()
        self._reader = threading.Thread(target=self._drain, daemon=True)
        self._reader.start()
        self._closed = False

        hidden = [str(path) for path in (PACKAGE, DATASETS, SUBMISSIONS)]
        job = job | {"judge_pid": os.getpid(), "packages": package_folders(), "hidden": hidden}
        self.send(protocol.job_bytes(job))

    def send(self, data: bytes) -> None:
        with contextlib.suppress(OSError):  # Reading the reply will tell why it is gone.
            self.requests.write(data)
            self.requests.flush()

    def widen_pipes(self) -> None:
        """Let a large batch through in one go."""
        if sys.platform == "linux":
            import fcntl

            for pipe in (self.requests, self.replies):
                with contextlib.suppress(OSError):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)

    @property
    def output(self) -> str:
        """The first screenful of what it printed."""
        lines = self._printed[:SCREENFUL_BYTES].decode(errors="replace").splitlines()
        if len(self._printed) > SCREENFUL_BYTES or len(lines) > SCREENFUL_LINES:
            lines[SCREENFUL_LINES:] = ["[further output cut off]"]
        return "\n".join(lines)

    def interrupt(self) -> None:
        """Ask it to say where it is, and end."""
        if sys.platform != "win32":
            self._signal(signal.SIGXCPU)

    def kill(self) -> None:
        if sys.platform == "win32":
            self._popen.kill()
        else:
            self._signal(signal.SIGKILL)

    def wait(self, seconds: float) -> int | None:
        """Its exit status, or None if it is still running after so long."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._popen.wait(seconds)
        return None

    def finish(self, seconds: float) -> int | None:
        """Like `wait`, but woken by the end of its output, where `wait` polls."""
        self._reader.join(seconds)
        return None if self._reader.is_alive() else self._popen.wait()

    def close(self) -> None:
        if self._closed:
            return
        self.kill()
        self._closed = True
        self._popen.wait()
        self._reader.join(timeout=1)
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def _signal(self, number: int) -> None:
        if not self._closed:
            with contextlib.suppress(OSError):
                os.killpg(self.pid, number)

    def _drain(self) -> None:
        with cast(IO[bytes], self._popen.stderr) as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                if len(self._printed) <= SCREENFUL_BYTES:
                    self._printed += chunk
