"""Loading a file in headless Chromium, driven through its debugging pipe."""

import atexit
import base64
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"),
)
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
    call = _browser().call
    call("Emulation.setDeviceMetricsOverride", **_screen(width, 800))
    scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
    call("Emulation.setEmulatedMedia", features=[scheme])
    call("Page.navigate", until="Page.loadEventFired", url=Path(path).resolve().as_uri())
    page = Page(**_evaluate(_FACTS), value=_evaluate(evaluate))
    if screenshot:
        height = min(_evaluate("document.documentElement.scrollHeight"), 8000)
        call("Emulation.setDeviceMetricsOverride", **_screen(width, height))
        Path(screenshot).write_bytes(base64.b64decode(call("Page.captureScreenshot")["data"]))
    return page


def _screen(width, height):
    return {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}


def _evaluate(expression):
    reply = _browser().call("Runtime.evaluate", expression=expression, returnByValue=True)
    assert "exceptionDetails" not in reply, reply
    return reply["result"].get("value")


@cache
def _browser():
    """One for all of a process's tests, since starting it is most of the cost."""
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None or os.name != "posix":
        pytest.skip("Chromium is not on PATH")
    return _Browser(program)


class _Browser:
    def __init__(self, program):
        self._profile = tempfile.mkdtemp(prefix="chromium-")
        command = [program, *FLAGS, f"--user-data-dir={self._profile}"]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium wants the pipe on descriptors 3 and 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 <&- >/dev/null 2>&1 </dev/null', "sh"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([*shell, *command, "about:blank"], **pipes)
        atexit.register(self._close)
        self._unread, self._tab = b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self._tab = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")

    def call(self, method, until=None, **params):
        """Wait for the reply, and then for the event `until`."""
        request = {"id": 1, "method": method, "params": params, **self._tab}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while "id" not in (reply := self._read()):
            pass
        assert "error" not in reply, reply
        while until and self._read().get("method") != until:
            pass
        return reply["result"]

    def _read(self):
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read1(1 << 20)
            assert chunk, "Chromium ended"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def _close(self):
        self._process.communicate(timeout=30)  # It ends when its pipe closes.
        shutil.rmtree(self._profile, ignore_errors=True)
