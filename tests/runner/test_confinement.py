"""The guards themselves. What they stop is tried in tests/verdicts."""

import ctypes
import ctypes.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import judge
from judge.runner import usage
from judge.runner.confinement import FULL, UNPRIVILEGED_USER, syscalls
from judge.runner.confinement.status import available_confinement, exposed
from judge.runner.limits import Limits
from judge.runner.runners import open_runner
from judge.submission.source import Submission
from judge.verdicts import Failure
from tests import support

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


def test_installed_packages_work():
    source = (
        "import pandas, scipy.stats, sklearn.metrics, decimal, statistics, multiprocessing\n"
        "def calc_score(groups):\n"
        "    shares = pandas.Series(groups[0] + groups[1]).value_counts()\n"
        "    same = sklearn.metrics.accuracy_score(*groups)\n"
        "    return scipy.stats.entropy(shares, base=2) + same\n"
    )
    assert score_of(source) == 1


def test_the_allowed_list_binds_the_student_but_not_the_packages():
    function = "\ncalc_score = len"
    assert score_of("import numpy.random, json" + function, Limits(imports=("numpy",))) == 2
    assert score_of("import pandas" + function, Limits(imports=("pandas",))) == 2
    for statement in ("import scipy", "import importlib; importlib.import_module('scipy')"):
        with pytest.raises(Failure, match="scipy is not allowed"):
            score_of(statement + function, Limits(imports=("numpy",)))


def test_doctor_finds_every_guard_holding():
    done = support.judge("doctor")
    assert done.returncode == 0
    assert "ok    cannot read a file" in done.stdout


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
        assert run(f"open({str(canary)!r})")["message"] == "submissions cannot open files"
        assert exposed([canary], UNPRIVILEGED_USER) == []

        folder.chmod(0o755)
        result = run(f"open({str(canary)!r})")
        assert (result["verdict"], result["confinement"]) == ("OK", UNPRIVILEGED_USER)
        assert exposed([canary], UNPRIVILEGED_USER) == [canary]
        assert run(f"open({str(canary)!r}, 'w')")["verdict"] == "RE"


def test_limits_hold_with_the_measurements_of_other_systems(monkeypatch, tmp_path):
    monkeypatch.setattr(usage, "measure", usage.from_psutil)
    (path := tmp_path / "endless.py").write_text("while True: pass")
    assert judge.evaluate(path, time_limit=0.2).verdict == "TLE"
