"""Cutting off what a function in this process prints, as a worker's output is cut off."""

import sys
import threading
from typing import Any

from judge.runner.process.worker_process import SCREENFUL_BYTES, SCREENFUL_LINES


class Screenful:
    """Stands in for standard output within each `with`, and lets one screenful through in all."""

    def __init__(self) -> None:
        self._lines_left, self._characters_left = SCREENFUL_LINES, SCREENFUL_BYTES

    def __enter__(self) -> None:
        with _lock:
            if not _active:
                sys.stdout = _Output(sys.stdout)
            _active.setdefault(threading.get_ident(), []).append(self)

    def __exit__(self, *exception: object) -> None:
        with _lock:
            thread = threading.get_ident()
            _active[thread].pop()
            if not _active[thread]:
                del _active[thread]
            if not _active and isinstance(sys.stdout, _Output):
                sys.stdout = sys.stdout.stream

    def let_through(self, text: str) -> str:
        if self._characters_left < 0:
            return ""
        shown = "".join(text[: self._characters_left].splitlines(keepends=True)[: self._lines_left])
        self._lines_left -= shown.count("\n")
        self._characters_left -= len(shown)
        if shown == text:
            return text
        self._characters_left = -1
        return shown + ("\n" if self._lines_left else "") + "[further output cut off]\n"


# All threads share standard output, so the first to enter replaces it and the last restores it.
_lock = threading.Lock()
_active: dict[int, list[Screenful]] = {}


class _Output:
    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        screenfuls = _active.get(threading.get_ident())
        shown = screenfuls[-1].let_through(text) if screenfuls else text
        if shown and self.stream:
            self.stream.write(shown)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)
