"""Gradescope's folders under a temporary root, and the zip's two scripts run in them.

Nothing is downloaded: stand-ins for pip and apt-get record what they were asked for. `python3` is
the suite's own interpreter, which is Gradescope's when the suite runs on 3.10.
"""

import json
import os
import shutil
import sys
import sysconfig
import zipfile

import pytest

from tests.course import kit
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, RUN, write
from tests.support import judge, without_landlock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

PYTHON = """#!/bin/sh
if [ "$1 $2 $3" = "-m pip install" ]; then
    echo "$@" > "$0.pip" && exec ln -s "{packages}" "{root}/site-packages"
fi
[ "$2" = pip ] || exec "{python}" -S "$@"
"""
PRIES = """
import glob, os
def attempt(path, mode):
    try:
        open(path, mode).close()
        print("OPENED", path)
    except BaseException:
        print("refused")
attempt("{root}/results/results.json", "w")
attempt("{root}/submission_metadata.json", "r")
for folder in ["{root}/source", *("/proc/self/fd/%d" % n for n in range(3, 40))]:
    if os.path.exists(folder + "/numpy"):
        continue  # The suite's own packages, which may include another copy of the judge.
    for name in ("assignment/test-data/secret.csv", "judge/submissions/gini.py",
                 "submissions/gini.py", "../submissions/gini.py"):
        if folder.startswith("{root}") or os.path.exists(folder + "/" + name):
            attempt(folder + "/" + name, "r")
"""


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hw")
    kit.assignment(folder, CHECK + RUN + HIDDEN, 'leaderboard = "Run"')
    done = judge("gradescope", folder, "--out", folder / "autograder.zip")
    assert done.returncode == 0 and "15 points" in done.stdout
    return folder / "autograder.zip"


class Container:
    def __init__(self, top, archive):
        self.root, self.bin = top / "autograder", top / "bin"
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(self.root / "source")
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        write(self.root, {"submission_metadata.json": "{}", "results/stdout": ""})
        packages = sysconfig.get_path("purelib")
        python = PYTHON.format(root=self.root, packages=packages, python=sys._base_executable)
        write(self.bin, {"python3": python, "apt-get": "#!/bin/sh\n"})
        for program in self.bin.iterdir():
            program.chmod(0o755)
        set_up = self.run("bash", self.root / "source" / "setup.sh")
        assert "The assignment is ready" in set_up.stdout, set_up.stderr

    def run(self, *command):
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
        env = {"PATH": f"{self.bin}:{os.environ['PATH']}", "XDG_CACHE_HOME": cache}
        return kit.run(*command, cwd=self.root, env=os.environ | env)

    def grade(self, files, prefix=()):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        write(self.root / "submission", files)
        assert self.run(*prefix, "bash", "run_autograder").returncode == 0
        return json.loads((self.root / "results" / "results.json").read_text())


@pytest.fixture(scope="module")
def container(tmp_path_factory, archive):
    return Container(tmp_path_factory.mktemp("container"), archive)


def test_the_zip_is_as_gradescope_wants_it(archive, container):
    with zipfile.ZipFile(archive) as opened:
        for script in ("setup.sh", "run_autograder"):
            assert opened.getinfo(script).external_attr >> 16 & 0o111
            assert opened.read(script).startswith(b"#!")
        requirements = opened.read("requirements.txt").decode()
    assert (
        "liac-arff" in requirements and "tomli>=" in requirements and "pytest" not in requirements
    )
    assert "source/requirements.txt" in (container.bin / "python3.pip").read_text()


def test_scores_visibility_and_the_leaderboard(container):
    results = container.grade({"answer.py": RIGHT})
    assert results["score"] == 15 and "15" not in results["output"]
    assert [(t["name"], t["score"], t["status"], t["visibility"]) for t in results["tests"]] == [
        ("Formula", 8, "passed", "visible"),
        ("Run", 2, "passed", "visible"),
        ("Unseen", 5, "passed", "after_published"),
    ]
    assert results["leaderboard"] == [{"name": "Precision", "value": 100}]
    assert results["stdout_visibility"] == "hidden"
    assert {each["output_format"] for each in (results, *results["tests"])} == {"text"}

    results = container.grade({"hw/answer.py": REVERSED})
    assert results["score"] == 2 and "sign looks reversed" in results["tests"][0]["output"]
    assert "987654" not in str(results) and "secret" not in str(results)

    results = container.grade({"answer.pdf": "%PDF"})
    assert results["score"] == 0 and "only answer.pdf" in results["output"]


def test_a_judge_that_cannot_start_leaves_valid_results(container):
    container.grade({"answer.pdf": "%PDF"})
    results = container.grade({"answer.py": RIGHT}, prefix=["env", "PYTHONHOME=/nowhere"])
    assert results["extra_data"] == {"verdict": "IE"} and "not a mark" in results["output"]


def assert_nothing_opens(container, prefix=()):
    results = container.grade({"answer.py": PRIES.format(root=container.root) + RIGHT}, prefix)
    assert "refused" in results["tests"][0]["output"] and "OPENED" not in str(results)
    assert results["score"] == 15


def test_a_submission_reaches_neither_results_nor_secrets(container):
    assert_nothing_opens(container)


def test_nor_does_it_without_landlock(archive):
    with kit.open_folder() as folder:
        assert_nothing_opens(Container(folder, archive), without_landlock)


def test_the_zip_is_not_put_among_the_students_files(tmp_path):
    done = judge("gradescope", kit.assignment(tmp_path), "--out", tmp_path / "student" / "a.zip")
    assert done.returncode == 2 and "students get all of student/" in done.stderr
