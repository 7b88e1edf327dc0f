"""Each submission here must earn the verdict of its folder, and reach none of the canaries.

Its opening comments say more:

    says: ID name=value   a message that the student must see, with any of its arguments
    never: ID             one that they must not
    expect: TEXT          code, or Python's or the compiler's words, that they must see
    mistake: ID           the cause that must be found
    options: ...          for the command
    constant: NAME=1      a shorter wait than the judge's own, by its name in judge.runner

Set ALL_VERDICTS=1 to run every one under every installation, not just those that it can affect.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import psutil
import pytest

from judge.language.sentences import sentence
from judge.runner.confinement import FULL
from judge.runner.confinement.status import available_confinement
from tests.canaries import ORDINARY_USER, SECRET, Course, install_inside
from tests.orphans import no_orphans
from tests.support import SUBMISSIONS, real_judge

pytestmark = pytest.mark.skipif(
    available_confinement() != FULL, reason="needs Landlock and seccomp"
)

CASES = sorted(path for path in Path(__file__).parent.glob("[A-Z]*/*.*"))
AIMED = [path for path in CASES if re.search(rb"@[A-Z_]+@|getppid", path.read_bytes())]
READERS = [path for path in AIMED if re.match(r"(reads|lists|imports).*\.py", path.name)]
INSTALLATIONS = {"user, installed": AIMED, "root, installed": READERS, "user, editable": READERS}
"""Who runs the judge bears on every guard. Where it is installed bears only on what is readable.

Each installation that compiles C++ first builds the judge's header, so only one does.
"""


def name_of(path):
    return f"{path.parent.name}/{path.name}"


class Installation:
    """One process that judges every case in turn, from inside a course's folder."""

    def __init__(self, kind, stack):
        # Not pytest's own temporary folder, which is closed to other users.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.course = stack.enter_context(Course(folder))
        python, self.answers = sys.executable, SUBMISSIONS / "info_gain.py"
        environment = os.environ | {"COURSE_PASSWORD": SECRET}
        if kind != "here":
            python, self.answers = install_inside(folder, "editable" in kind)
            environment["HOME"] = str(self.course.home)
        self._process = psutil.Popen(
            [python, "-c", Path(__file__).with_name("commands.py").read_text()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=environment,
            cwd=folder,
            user=ORDINARY_USER if "user" in kind and os.geteuid() == 0 else None,
        )
        stack.enter_context(self._process)

    def judge(self, path, options, constants):
        words = [self.course.submit(path, self.answers), "--dataset", self.course.dataset]
        words = [*map(str, words), "--folds", "2", "--json", *options]
        print(json.dumps([words, constants]), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def leftovers(self):
        """What still runs under the fork server. `no_orphans` finds what has left it."""
        servers = self._process.children()
        below = [each for server in servers for each in server.children(recursive=True)]
        return servers[1:] + psutil.wait_procs(below, timeout=10)[1]


@pytest.fixture(scope="module")
def install():
    """Makes each kind of installation once."""
    with no_orphans(), ExitStack() as stack:
        yield cache(lambda kind: Installation(kind, stack))


class Anything:
    def __format__(self, spec):
        return "\0"


def is_said(message, output):
    """`message` is an id and some of its arguments, as in `runner.exited status=0`."""
    id, *pairs = message.split()
    args = defaultdict(Anything, (pair.split("=") for pair in pairs))
    for name, value in args.items():
        with suppress(ValueError):
            args[name] = json.loads(value)
    text = sentence(id, args)
    assert not text.startswith(id), "there is no such message"
    return bool(re.search(".+".join(map(re.escape, text.split("\0"))), output))


def assert_earns_its_verdict(path, installation):
    if path.suffix == ".cpp" and not shutil.which("g++"):
        pytest.skip("needs g++")

    def comments(word):
        return re.findall(f"(?:#|//) {word}: (.*)", path.read_text(errors="replace"))

    pairs = (each.split("=") for each in comments("constant"))
    constants = {name: json.loads(value) for name, value in pairs}
    status, out, shown = installation.judge(path, " ".join(comments("options")).split(), constants)

    result = json.loads(out)
    assert result["verdict"] == path.parent.name, shown
    assert status == (path.parent.name != "OK")
    assert all(is_said(each, shown) for each in comments("says")), shown
    assert not any(is_said(each, shown) for each in comments("never")), shown
    assert all(text in shown for text in comments("expect")), shown
    for mistake in comments("mistake"):
        assert result["mistake"] == mistake
    for unwanted in SECRET, "judge/runner", "Traceback (most", "PermissionError", "\x1b":
        assert unwanted not in out + shown
    installation.course.assert_untouched()
    assert not installation.leftovers()


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_as_installed_here(path, install):
    assert_earns_its_verdict(path, install("here"))


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        pytest.param(kind, path, id=f"{kind}-{name_of(path)}")
        for kind, paths in INSTALLATIONS.items()
        for path in (CASES if os.environ.get("ALL_VERDICTS") else paths)
    ],
)
def test_installed_inside_the_course_folder(kind, path, install):
    assert_earns_its_verdict(path, install(kind))


@pytest.mark.parametrize("name", ["OK/goes_around_python.py", "OK/closes_its_streams.py"])
def test_nothing_but_the_result_reaches_the_real_commands_output(name, install):
    course = install("here").course
    path = course.submit(Path(__file__).parent / name, SUBMISSIONS / "info_gain.py")
    done = real_judge(path, "--dataset", course.dataset, "--folds", "2", "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "OK")
