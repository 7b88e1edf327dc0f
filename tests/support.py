"""What tests in every folder need."""

import io
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from judge.cli.group import exit_status

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SUBMISSIONS = ROOT / "submissions"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

JUDGE = [sys.executable, "-m", "judge"]
_SETS_UP_DJANGO = ("serve", "worker", "backup", "restore")


def judge(*arguments, cwd=None, **options):
    """Run the command in this process, and give what `real_judge` would.

    What needs a process of its own gets one: the server, and `env`, `input` or `stdin`.
    """
    words = [str(each) for each in arguments]
    is_alone = threading.current_thread() is threading.main_thread()
    if options or not is_alone or (words and words[0] in _SETS_UP_DJANGO):
        return real_judge(*words, cwd=cwd, **options)
    out, err = io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.chdir(cwd or Path.cwd())
        status = exit_status(words)
    return subprocess.CompletedProcess(words, status, out.getvalue(), err.getvalue())


def real_judge(*arguments, **options):
    """Start the command in a new process. `options` go to `subprocess.run`."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    command = command_for(*arguments)
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def command_for(*arguments):
    """Under pytest, the server's commands share a cache. In a benchmark, they do not."""
    words = [str(each) for each in arguments]
    if "JUDGE_TEST_CACHE" in os.environ and words and words[0] in _SETS_UP_DJANGO:
        return [sys.executable, "-c", (ROOT / "tests/web/shared_start.py").read_text(), *words]
    return [*JUDGE, *words]


def heed_ctrl_c():
    """A `preexec_fn`. Tests that were started in the background pass on an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def judge_json(*arguments, **options):
    return json.loads(judge(*arguments, "--json", **options).stdout)


_HIDE_LANDLOCK = """
import errno, os, sys
from judge.runner.guards import kernel
from judge.runner.guards import landlock
from judge.runner.guards import seccomp
from judge.runner.guards import syscalls
syscalls.NUMBERS["landlock"] = (landlock.CREATE_RULESET,) * 2
kernel.forbid_new_privileges()
absent = seccomp.always(seccomp.fail_with(errno.ENOSYS))
assert seccomp.install(seccomp.assemble({"landlock": absent}, seccomp.ALLOW))
os.execvp(sys.argv[1], sys.argv[1:])
"""
without_landlock = [sys.executable, "-c", _HIDE_LANDLOCK]
"""A command prefix, under which the kernel appears to have no Landlock."""
