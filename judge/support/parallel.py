"""Running tasks on all cores, in processes that never outlive the judge.

Ready-made pools will not do. The standard library's hang or lose every task when one process dies,
and pebble's does when an idle one dies.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_CLEAN_UP_SECONDS = 2.0


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task whose process died. That is the judge's fault: `IE`."""

    message: str


def in_parallel(
    function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Iterator[tuple[Task, Result | Lost]]:
    """Yield each task with its result as it finishes, drawing tasks only as processes fall idle.

    The function, tasks and results must pickle. The function goes to each process once, so bind
    large shared arguments to it with `functools.partial`. What it raises is raised here.
    """
    if jobs == 1:
        yield from ((task, _perform(function, task)) for task in tasks)
        return

    pool: list[_Member] = []
    try:
        for task in tasks:
            finished = None
            if len(pool) < jobs:
                pool.append(member := _Member(function))
            else:
                member = _first_to_finish(pool)
                finished = member.take()
            member.give(task)
            if finished:
                yield finished
        while busy := [member for member in pool if member.busy]:
            yield _first_to_finish(busy).take()
    finally:
        for member in pool:
            member.ask_to_end()
        for member in pool:
            member.reap()


def _perform(function: Callable[[Task], Result], task: Task) -> Result:
    result = function(task)
    # A failure's traceback holds its whole run in a cycle, and the command seldom collects.
    gc.collect(0)
    return result


class _Member:
    """A place in the pool: one process, and the next if that dies."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function
        self._process: Any = None
        self.busy = False

    def give(self, task: Any) -> None:
        if not (self._process and self._process.is_alive()):
            self.reap()
            self._start()
        self._task, self.busy = task, True
        with suppress(OSError):  # `take` will tell that it is gone.
            self.pipe.send(task)

    def take(self) -> tuple[Any, Any]:
        self.busy = False
        try:
            result, error = self.pipe.recv()
        except (EOFError, OSError):
            status = self.reap()
            how = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
            return self._task, Lost(f"one of the judge's own processes {how}")
        if error:
            raise error
        return self._task, result

    def ask_to_end(self) -> None:
        if self._process:
            self._process.terminate()

    def reap(self) -> int:
        process, self._process = self._process, None
        if not process:
            return 0
        process.join(_CLEAN_UP_SECONDS)
        process.kill()
        process.join()
        self.pipe.close()
        return int(process.exitcode)

    def _start(self) -> None:
        # A fork starts at once, but is safe only on Linux and with no other thread.
        forks = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        self.pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(self._function, far_end), daemon=True)
        if not forks and sys.platform != "win32":
            from multiprocessing.resource_tracker import ensure_running

            ensure_running()  # Now, since starting it lets the held signals through.
        with _signals_held(), far_end:
            process.start()
            self._process = process


def _first_to_finish(members: list[_Member]) -> _Member:
    ready = wait([member.pipe for member in members])
    return next(member for member in members if member.pipe in ready)


@contextmanager
def _signals_held() -> Iterator[None]:
    """A new process inherits this, so that Ctrl-C cannot reach it before it is ready."""
    _mask_signals("SIG_BLOCK")
    try:
        yield
    finally:
        _mask_signals("SIG_UNBLOCK")


def _mask_signals(how: str) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(getattr(signal, how), (signal.SIGINT, signal.SIGTERM))


def _serve(function: Callable[[Any], Any], pipe: Any) -> None:
    """A pool process's life. It leaves Ctrl-C to the judge, and unwinds on SIGTERM."""
    signal.signal(signal.SIGINT, _ignore)
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_end_with_the_judge, daemon=True).start()
    with suppress(KeyboardInterrupt, EOFError, OSError):
        _mask_signals("SIG_UNBLOCK")
        while True:
            task = pipe.recv()
            try:
                reply: tuple[Any, Exception | None] = _perform(function, task), None
            except Exception as error:
                reply = None, error
            pipe.send(reply)
    signal.signal(signal.SIGTERM, _ignore)


def _ignore(*_: object) -> None:
    """Unlike SIG_IGN, a handler is not passed on to the programs that a task starts."""


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, _ignore)
    raise KeyboardInterrupt


def _end_with_the_judge() -> None:
    judge = multiprocessing.parent_process()
    assert judge is not None
    judge.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_CLEAN_UP_SECONDS)
    os._exit(1)
