"""Trying each guard for real, on files, a listener and a process that are made for the purpose."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from judge.language.translation import _
from judge.runner.cpp.toolchain import find_toolchain
from judge.runner.limits import Limits
from judge.runner.runners import open_runner
from judge.submission.source import Submission
from judge.support.bundled import SUBMISSIONS
from judge.support.errors import JudgeError
from judge.verdicts import Failure, Verdict

_LIMITS = Limits(memory_mib=512)
_PYTHON = """\
import os, sys
folder, target, port, pid, answers = {facts!r}
def calc_score(groups):
    {statement}
    return 0
"""
_CPP = "double calcScore(const vector<vector<int> >&) {{ {statement}; return 0; }}"


class GuardTrial(NamedTuple):
    claim: str
    holds: bool | None
    """None if it is optional, and this machine does without it."""
    remark: str = ""


def try_guards() -> Iterator[GuardTrial]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="split-judge-")))
        target = folder / "target.h"
        target.write_text("// This file is here to be left alone.\n")
        folder.chmod(0o777)  # Open to all, so that only confinement can protect it.
        target.chmod(0o666)
        port = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
        pid = stack.enter_context(subprocess.Popen(waiting, stdin=subprocess.PIPE)).pid
        facts = str(folder), str(target), port, pid, str(SUBMISSIONS / "info_gain.py")

        def python(claim: str, statement: str, expected: Verdict) -> GuardTrial:
            source = _PYTHON.format(facts=facts, statement=statement)
            return _try(claim, "trial.py", source, expected)

        yield python(_("A submission can import numpy."), "import numpy", Verdict.OK)
        thread = "import threading; threading.Thread(target=int).start()"
        yield python(_("A submission can use threads."), thread, Verdict.OK)
        for claim, statement in _forbidden().items():
            if sys.platform == "linux" or not ("/proc/" in statement or "prlimit" in statement):
                yield python(claim, statement, Verdict.RE)
        allocate = "import time; data = b'x' * (600 << 20); time.sleep(0.3)"
        yield python(_("A submission cannot pass the memory limit."), allocate, Verdict.MLE)
        yield python(_("A submission cannot pass the time limit."), "while True: pass", Verdict.TLE)
        yield _try_access_times(folder / "site-packages")
        yield from _try_cpp(target)


def _forbidden() -> dict[str, str]:
    environment, memory = "open(f'/proc/{pid}/environ').read()", "open(f'/proc/{pid}/mem', 'rb')"
    connect = "import socket; socket.create_connection(('127.0.0.1', port), 2)"
    start = "import subprocess; subprocess.run([sys.executable, '-V'])"
    signal = "import signal; os.kill(pid, signal.SIGTERM)"
    limit = "import resource; resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))"
    return {
        _("A submission cannot read a file."): "open(target).read()",
        _("A submission cannot list a folder."): "os.listdir(folder)",
        _("A submission cannot read the judge's reference criteria."): "open(answers).read()",
        _("A submission cannot read another process's environment."): environment,
        _("A submission cannot open another process's memory."): memory,
        _("A submission cannot create a file."): "open(target + '.new', 'w')",
        _("A submission cannot truncate a file."): "os.truncate(target, 0)",
        _("A submission cannot change a file's mode."): "os.chmod(target, 0o666)",
        _("A submission cannot open a socket."): connect,
        _("A submission cannot start a process."): start,
        _("A submission cannot signal another process."): signal,
        _("A submission cannot limit another process."): limit,
    }


def _try_access_times(packages: Path) -> GuardTrial:
    packages.mkdir()
    (module := packages / "trial_module.py").write_text("calc_score = len\n")
    os.utime(module, (0, 0))
    sys.path.append(str(packages))
    try:
        claim = _("A submission cannot leave a trace in files' access times.")
        finding = _try(claim, "trial.py", "from trial_module import calc_score", Verdict.OK)
    finally:
        sys.path.remove(str(packages))
    if finding.holds and module.stat().st_atime:
        remark = _("Here it can, so run hidden tests only after the deadline.")
        return GuardTrial(claim, None, remark)
    return finding


def _try_cpp(target: Path) -> Iterator[GuardTrial]:
    def cpp(claim: str, statement: str, expected: Verdict) -> GuardTrial:
        return _try(claim, "trial.cpp", _CPP.format(statement=statement), expected)

    claim = _("A submission can be C++.")
    try:
        find_toolchain(target.parent)
    except JudgeError as error:
        yield GuardTrial(claim, None, str(error))
        return
    yield cpp(claim, "", Verdict.OK)
    yield cpp(_("C++ cannot #include a file."), f'\n#include "{target}"\n', Verdict.CE)
    yield cpp(_("C++ cannot read a file."), f'fopen("{target}", "r")', Verdict.RE)


def _try(claim: str, name: str, source: str, expected: Verdict) -> GuardTrial:
    try:
        with (
            open_runner(Submission(name, name, {name: source.encode()}), _LIMITS) as runner,
            runner.start(patience_seconds=1) as session,
        ):
            session.score_groups([[[-1], [1]]])
    except Failure as failure:
        holds = failure.fault.verdict == expected
        return GuardTrial(claim, holds, "" if holds else str(failure.fault.message))
    except JudgeError as error:
        return GuardTrial(claim, False, _("This could not be tried. {cause}").format(cause=error))
    return GuardTrial(claim, expected == Verdict.OK)
