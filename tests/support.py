"""What tests in every folder need."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SUBMISSIONS = ROOT / "submissions"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def judge(*arguments, **options):
    """Run the real command. `options` go to `subprocess.run`."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    command = [sys.executable, "-m", "judge", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def heed_ctrl_c():
    """A `preexec_fn`. Tests that were started in the background pass on an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def judge_json(*arguments, **options):
    return json.loads(judge(*arguments, "--json", **options).stdout)


_HIDE_LANDLOCK = """
import errno, os, sys
from judge.runner.confinement import kernel
from judge.runner.confinement import landlock
from judge.runner.confinement import seccomp
from judge.runner.confinement import syscalls
syscalls.NUMBERS["landlock"] = (landlock.CREATE_RULESET,) * 2
kernel.forbid_new_privileges()
absent = seccomp.always(seccomp.fail_with(errno.ENOSYS))
assert seccomp.install(seccomp.assemble({"landlock": absent}, seccomp.ALLOW))
os.execvp(sys.argv[1], sys.argv[1:])
"""
without_landlock = [sys.executable, "-c", _HIDE_LANDLOCK]
"""A command prefix, under which the kernel appears to have no Landlock."""
