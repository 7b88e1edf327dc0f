"""The guards themselves. What they stop is tried in tests/verdicts."""

import ctypes
import ctypes.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from itertools import compress, islice
from pathlib import Path

import pytest

from judge.messages import Message
from judge.runner.confinement import FULL, UNPRIVILEGED_USER, guard_trials
from judge.runner.confinement.status import available_confinement, exposed
from judge.runner.guards import syscalls
from judge.runner.limits import Limits
from judge.runner.runners import open_runner
from judge.submission.source import Submission
from judge.support.bundled import SUBMISSIONS
from judge.verdicts import Failure
from tests import support
from tests.raising import raises

pytestmark = pytest.mark.skipif(
    available_confinement() != FULL, reason="needs Landlock and seccomp"
)


def score_of(source, limits=None):
    submission = Submission("test", "test.py", {"test.py": source.encode()})
    with open_runner(submission, limits) as runner, runner.start() as session:
        return session.score_groups([[[1], [-1]]])[0]


@pytest.mark.skipif(not ctypes.util.find_library("seccomp"), reason="needs libseccomp")
@pytest.mark.parametrize("architecture", syscalls.AUDIT_CODES)
def test_system_call_numbers_are_libseccomps(architecture):
    library = ctypes.CDLL(ctypes.util.find_library("seccomp"))
    code = library.seccomp_arch_resolve_name(architecture.encode())
    assert code % 2**32 == syscalls.AUDIT_CODES[architecture]
    for name in syscalls.NUMBERS:
        number = library.seccomp_syscall_resolve_name_arch(code, name.encode())
        assert syscalls.number(name, architecture) == (number if number >= 0 else None), name


def using(expression):
    return f"import importlib, pkgutil\ndef calc_score(groups):\n    return bool({expression})"


@pytest.mark.parametrize(
    "expression",
    [
        "__import__('scipy')",
        "importlib.import_module('scipy')",
        "pkgutil.resolve_name('scipy.stats:entropy')",
    ],
)
def test_a_package_that_is_not_allowed_is_refused_by_name(expression):
    with raises(Failure, "worker.import_not_allowed", package="scipy"):
        score_of(using(expression), Limits(imports=("numpy",)))


def test_a_package_that_is_not_allowed_cannot_be_read():
    read = using(f"open({find_spec('scipy').origin!r}).read()")
    assert score_of(read) == 1
    with raises(Failure, "worker.cannot_open_files"):
        score_of(read, Limits(imports=("numpy",)))


def test_to_an_allowed_package_the_others_look_absent():
    look = "eval(compile('importlib.import_module(\"scipy\")', 'a_package.py', 'eval'))"
    with raises(Failure, "worker.raised", type="ModuleNotFoundError"):
        score_of(using(look), Limits(imports=("numpy",)))


@pytest.mark.parametrize(
    ("modules", "one"),
    [
        ("numpy.random, numpy.testing", "numpy.random.choice([1])"),
        ("pandas, decimal, statistics, multiprocessing", "pandas.Series([5]).value_counts()[5]"),
        ("scipy.stats", "scipy.stats.entropy([1, 1], base=2)"),
        ("sklearn.metrics", "sklearn.metrics.accuracy_score([1], [1])"),
    ],
)
def test_an_allowed_package_works_with_only_what_it_requires(modules, one):
    only = Limits(imports=(re.match(r"\w+", modules)[0],))
    assert score_of(f"import {modules}\ndef calc_score(groups):\n    return {one}", only) == 1


def test_a_package_that_is_installed_later_can_be_imported(tmp_path, monkeypatch):
    (packages := tmp_path / "site-packages").mkdir()
    (packages / "judge").mkdir()  # So that the folder is allowed entry by entry.
    monkeypatch.syspath_prepend(packages)
    assert score_of(using(1)) == 1
    (packages / "newcomer.py").touch()
    assert score_of(using("__import__('newcomer')")) == 1


@pytest.mark.parametrize("is_used", [True, False])
def test_packages_inside_the_standard_library_are_readable_if_used(is_used, tmp_path, monkeypatch):
    """They are used under conda, and not in a virtual environment."""
    from judge.runner.guards import paths

    (packages := tmp_path / "site-packages").mkdir()
    monkeypatch.setattr(paths, "_standard_library", lambda: [str(tmp_path)])
    if is_used:
        monkeypatch.syspath_prepend(packages)
    assert bool(exposed([packages], FULL)) == is_used


def test_what_is_said_to_be_exposed_is_what_can_be_read(tmp_path):
    (private := tmp_path / "solution.py").touch()
    libraries = [Path("/usr/local/lib"), Path("/usr/lib"), Path(sys.base_prefix, "lib")]
    files = [private, Path(support.__file__), SUBMISSIONS / "gini.py", Path("/etc/passwd")]
    files += [Path(os.__file__), Path(find_spec("numpy").origin)]
    files += [path for top in libraries for path in islice(top.glob("*/*.*"), 0, 3000, 150)]
    files = [path for path in files if path.is_file()]
    source = f"""
files = iter({list(map(str, files))})
def calc_score(groups):
    try:
        return bool(open(next(files)))
    except OSError:
        return False"""
    submission = Submission("test", "test.py", {"test.py": source.encode()})
    with open_runner(submission) as runner, runner.start() as session:
        readable = list(compress(files, session.score_groups([[[1], [-1]]] * len(files))))
    assert len(readable) > 2
    assert set(readable) <= set(exposed(files, FULL))
    assert exposed(files[:4], FULL) == []


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_what_only_the_compiler_can_read_is_exposed_too():
    assert exposed([Path("/usr/include")], FULL) == [Path("/usr/include")]


def test_doctor_finds_every_guard_holding(monkeypatch):
    trials = list(guard_trials.try_guards())
    can_unshare = subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode == 0
    optional = [trial for trial in trials if trial.holds is None]
    assert len(optional) <= (not can_unshare) + (not shutil.which("g++"))
    assert [trial for trial in trials if trial.holds is False] == []

    monkeypatch.setattr(guard_trials, "try_guards", lambda: trials)
    done = support.judge("doctor")
    assert done.returncode == 0
    assert all(trial.claim in done.stdout for trial in trials)
    trials.append(guard_trials.GuardTrial("A claim.", False))
    assert support.judge("doctor").returncode == 3


def test_doctor_finishes_with_a_broken_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "false")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (trial,) = guard_trials._try_cpp(tmp_path / "canary.h")
    broken = Message("runner.cannot_compile_own", compiler=shutil.which("false"), output="")
    assert (trial.holds, trial.remark) == (None, str(broken))


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs root")
def test_without_landlock_root_becomes_another_user():
    def run(statement):
        path.write_text(f"import numpy\ndef calc_score(groups):\n    {statement}\n    return 0")
        command = [*support.without_landlock, sys.executable, "-m", "judge", path, "--json"]
        command += ["--dataset", "haberman", "--folds", "2"]
        return json.loads(subprocess.run(command, capture_output=True).stdout)

    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), Path(name, "answer.py")
        (canary := folder / "canary").write_text("text")
        canary.chmod(0o666)
        assert run(f"open({str(canary)!r})")["message"] == str(Message("worker.cannot_open_files"))
        assert exposed([canary], UNPRIVILEGED_USER) == []

        folder.chmod(0o755)
        result = run(f"open({str(canary)!r})")
        assert (result["verdict"], result["confinement"]) == ("OK", UNPRIVILEGED_USER)
        assert exposed([canary], UNPRIVILEGED_USER) == [canary]
        assert run(f"open({str(canary)!r}, 'w')")["verdict"] == "RE"
