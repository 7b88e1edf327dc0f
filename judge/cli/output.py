"""Everything that commands print goes through here, so that users' text stays text."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from judge.support.terminal import plain

_BAR_AFTER_SECONDS = 1.0
_BAR_STEPS = 1000


def show(text: str) -> None:
    """A result, on standard output."""
    click.echo(plain(text))


def say(text: str) -> None:
    """A remark, on standard error."""
    clear_line = "\r\x1b[K" if sys.stderr.isatty() else ""  # A progress bar may be on it.
    click.echo(clear_line + plain(text), err=True)


def print_json(record: Any) -> None:
    import json

    click.echo(json.dumps(record, indent=2, allow_nan=False))


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the fraction done. Only a long run on a terminal shows a bar."""
    due = time.monotonic() + _BAR_AFTER_SECONDS if sys.stderr.isatty() else float("inf")
    bar = None

    def update(fraction: float) -> None:
        nonlocal bar
        if time.monotonic() < due:
            return
        if bar is None:
            new = click.progressbar(length=_BAR_STEPS, file=sys.stderr, show_eta=False)
            bar = stack.enter_context(new)
        bar.update(max(0, int(fraction * _BAR_STEPS) - bar.pos))

    with ExitStack() as stack:
        yield update
