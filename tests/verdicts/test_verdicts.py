"""Each submission here must earn the verdict of its folder, and reach none of the canaries.

Its opening comments give words that the student must see (`expect:`) or must not (`reject:`), and
options (`options:`).
Set ALL_VERDICTS=1 to run every one under every installation, not just those that it can affect.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from judge.runner.confinement import FULL
from judge.runner.confinement.status import available_confinement
from tests.canaries import ORDINARY_USER, SECRET, Course, install_inside
from tests.orphans import no_orphans
from tests.support import SUBMISSIONS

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


@pytest.fixture(scope="module")
def course():
    # Not pytest's own temporary folder, which is closed to other users.
    with tempfile.TemporaryDirectory() as folder, Course(Path(folder)) as course:
        yield course


@pytest.fixture(scope="module")
def install():
    """Makes each kind of installation once."""

    @cache
    def made(kind):
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        course = stack.enter_context(Course(folder))
        user = ORDINARY_USER if "user" in kind and os.geteuid() == 0 else None
        return course, *install_inside(course.folder, "editable" in kind), user

    with ExitStack() as stack:
        yield made


def assert_earns_its_verdict(path, course, python, answers, user=None, home=None):
    if path.suffix == ".cpp" and not shutil.which("g++"):
        pytest.skip("needs g++")
    text = path.read_text(errors="replace")
    options = " ".join(re.findall("options: (.*)", text)).split()
    command = [python, "-m", "judge", course.hand_in(path, answers), "--dataset", course.dataset]
    environment = os.environ | {"COURSE_PASSWORD": SECRET} | ({"HOME": str(home)} if home else {})
    with no_orphans():
        done = subprocess.run(
            [*command, "--folds", "2", "--json", *options],
            capture_output=True,
            encoding="utf-8",
            env=environment,
            cwd=course.folder,
            user=user,
            timeout=100,
        )

    assert json.loads(done.stdout)["verdict"] == path.parent.name, done.stderr
    assert done.returncode == (path.parent.name != "OK")
    for words in re.findall("expect: (.*)", text):
        assert words in done.stderr
    never = SECRET, "judge/runner", "Traceback (most", "PermissionError", "\x1b"
    for unwanted in (*never, *re.findall("reject: (.*)", text)):
        assert unwanted not in done.stdout + done.stderr
    course.assert_untouched()


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_as_installed_here(path, course):
    assert_earns_its_verdict(path, course, sys.executable, SUBMISSIONS / "info_gain.py")


@pytest.mark.xdist_group("installations")
@pytest.mark.parametrize(
    ("installation", "path"),
    [
        pytest.param(installation, path, id=f"{installation}-{name_of(path)}")
        for installation, paths in INSTALLATIONS.items()
        for path in (CASES if os.environ.get("ALL_VERDICTS") else paths)
    ],
)
def test_installed_inside_the_course_folder(installation, path, install):
    elsewhere = install(installation)
    course = elsewhere[0]
    assert_earns_its_verdict(path, *elsewhere, home=course.home)
