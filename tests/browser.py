"""The system's Chromium, driven by playwright."""

import asyncio
import atexit
import shutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first opens a window for a quarter of the work."""
INJECTION = '</title></pre></text></svg>"><img data-injected src=x><script data-injected></script>'
"""Put this in a name or a message; `Page.injected` tells whether it became markup."""

_FACTS = """(root => ({
    dom: root.outerHTML,
    text: document.body ? document.body.innerText : root.textContent,
    overflows: root.scrollWidth > root.clientWidth,
    injected: !!document.querySelector('[data-injected], script, parsererror'),
}))(document.documentElement)"""


@dataclass
class Page:
    dom: str
    text: str
    """What a reader sees."""
    overflows: bool
    """The page as a whole scrolls sideways."""
    injected: bool
    """It has a script, an element made of `INJECTION`, or an XML error."""
    value: object = None
    """Of the JavaScript expression that was given as `evaluate`."""


def load(path, width=1200, *, dark=False, evaluate="null", screenshot=None):
    """Load an HTML or SVG file. `screenshot` is where to save a PNG of the whole page."""
    with window(width, dark=dark) as context:
        tab = context.new_page()
        tab.goto(Path(path).resolve().as_uri())
        page = Page(**tab.evaluate(_FACTS), value=tab.evaluate(evaluate))
        if screenshot:
            # Playwright's own `full_page` waits for ever on a document that has no body.
            height = min(tab.evaluate("document.documentElement.scrollHeight"), 8000)
            tab.set_viewport_size({"width": width, "height": height})
            tab.screenshot(path=screenshot)
    return page


@contextmanager
def window(width=1200, *, dark=False, **options):
    """A browser context, with cookies and storage of its own."""
    viewport, scheme = {"width": width, "height": 800}, "dark" if dark else "light"
    options |= {"reduced_motion": "reduce"}  # Drawing a spinner takes most of a core.
    chromium, loop = _chromium()
    with (
        _running(loop),
        chromium.new_context(viewport=viewport, color_scheme=scheme, **options) as context,
    ):
        yield context


@contextmanager
def _running(loop):
    """Playwright leaves its event loop running in this thread, where later tests need none."""
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


def _threads_at_work():
    """asyncio may keep a thread that only waits for Playwright to end.

    Counting it would make the judge spawn its processes in every later test, and never fork them.
    """
    return sum("waitpid" not in thread.name for thread in threading.enumerate())


@cache
def _chromium():
    """One for all of a process's tests, and its event loop."""
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    threading.active_count = _threads_at_work
    with _running(None):
        playwright = sync_playwright().start()
        loop = asyncio.get_running_loop()
        atexit.register(_running(loop)(playwright.stop))
        # Imitating a graphics card is slower than drawing without one.
        return playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]), loop
