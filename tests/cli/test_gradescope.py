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
from contextlib import suppress

import pytest

from judge.course.assignment import read_assignment
from judge.course.grades import Outcome
from judge.course.gradescope import __main__ as autograder
from judge.course.gradescope import container as fitting
from judge.course.gradescope.autograder_results import AutograderResults, Settings
from judge.course.gradescope.metadata import read_metadata
from judge.course.grading.scoring import JudgedAttempt
from judge.course.students import named_student
from judge.messages import Message
from judge.submission.work import work_of_files
from judge.support.errors import InputError
from judge.verdicts import Verdict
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
    assert done.returncode == 0 and "15" in done.stdout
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
        assert set_up.returncode == 0, set_up.stderr

    def run(self, *command):
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
        env = {"PATH": f"{self.bin}:{os.environ['PATH']}", "XDG_CACHE_HOME": cache}
        return kit.run(*command, cwd=self.root, env=os.environ | env)

    def grade(self, files, prefix=(), **metadata):
        write(self.root, {"submission_metadata.json": json.dumps(metadata)})
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        write(self.root / "submission", files)
        assert self.run(*prefix, "bash", "run_autograder").returncode == 0
        results = self.root / "results" / "results.json"
        return json.loads(results.read_text()) if results.exists() else None


@pytest.fixture(scope="module")
def container(tmp_path_factory, archive):
    return Container(tmp_path_factory.mktemp("container"), archive)


def hint_of(results):
    return str(Message.from_plain(results["tests"][0]["extra_data"]["fault"]["hint"]))


def test_the_zip_is_as_gradescope_wants_it(archive, container):
    with zipfile.ZipFile(archive) as opened:
        for script in ("setup.sh", "run_autograder"):
            assert opened.getinfo(script).external_attr >> 16 & 0o111
            assert opened.read(script).startswith(b"#!")
        requirements = opened.read("requirements.txt").decode()
    assert "msgspec" in requirements and "tomli>=" in requirements and "pytest" not in requirements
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
    assert results["score"] == 2 and hint_of(results) in results["tests"][0]["output"]
    assert "987654" not in str(results) and "secret" not in str(results)

    results = container.grade({"answer.pdf": "%PDF"})
    assert results["score"] == 0 and "answer.pdf" in results["output"]


def test_a_judge_that_cannot_start_gives_no_score(container):
    write(container.root, {"results/results.json": "{}"})
    assert container.grade({"answer.py": RIGHT}, prefix=["env", "PYTHONHOME=/nowhere"]) is None


@pytest.mark.parametrize("previous", [[], [{"submission_time": "2027-03-01T00:00:00Z"}]])
def test_a_failure_gives_no_score_unless_an_earlier_one_is_known(tmp_path, monkeypatch, previous):
    failed = JudgedAttempt(outcomes={"Formula": Outcome(Verdict.IE)})
    monkeypatch.setattr(fitting.Container, "judge", lambda *_, **__: failed)
    metadata = json.dumps({"previous_submissions": previous})
    write(tmp_path, {"submission_metadata.json": metadata, "submission/a.py": RIGHT})
    assignment = read_assignment(kit.assignment(tmp_path / "hw", CHECK))
    autograder.grade(tmp_path, assignment, Settings("after_published", True, 10))
    assert not (tmp_path / "results" / "results.json").exists()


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
    assert done.returncode == 2 and not (tmp_path / "student" / "a.zip").exists()


RULES = """
due = "2027-03-01 23:59"
timezone = "UTC"
late = { percent_per_day = 10, days = 3 }
counts = "best"
attempts = 3
"""


def on(day):
    return f"2027-03-0{day}T04:00:00.123456-08:00"


def test_attempts_lateness_and_failures_over_several_submissions(tmp_path):
    kit.assignment(tmp_path, CHECK + RUN + HIDDEN, RULES + 'leaderboard = ["Run", "Unseen"]')
    assert "2027-03-04 23:59" in judge("gradescope", tmp_path, "--out", tmp_path / "a.zip").stdout
    root, assignment, previous = tmp_path / "root", read_assignment(tmp_path), []
    (root / "results").mkdir(parents=True)

    def submit(day, code):
        metadata = {"created_at": on(day), "previous_submissions": previous}
        write(root, {"submission_metadata.json": json.dumps(metadata)})
        shutil.rmtree(root / "submission", ignore_errors=True)
        write(root, {"submission/a.py": code} if code else {})
        with suppress(InputError):  # With no submission, the autograder fails.
            autograder.grade(root, assignment, Settings("after_published", True, 10))
        results = json.loads((root / "results" / "results.json").read_text())
        for each in previous:  # Gradescope passes on the latest results alone.
            each.pop("results", None)
        previous.append({"submission_time": on(day), "score": "0.0", "results": results})
        return results

    first = submit(1, REVERSED)
    assert first["score"] == 2
    late = submit(2, RIGHT)
    assert late["score"] == 13.5 and "10%" in late["output"]
    assert "13.5" not in late["output"]
    failed = submit(3, None)
    assert (failed["score"], failed["extra_data"]["verdict"]) == (13.5, "IE")
    worse = submit(4, REVERSED)
    assert (worse["score"], worse["tests"]) == (13.5, late["tests"])
    assert worse["leaderboard"] == [{"name": "Precision", "value": 100}]
    assert worse["extra_data"]["carried"]["place"] == 1 and hint_of(first) in worse["output"]
    spare = submit(5, REVERSED)
    assert spare["score"] == 13.5 and spare["extra_data"] == worse["extra_data"]
    assert hint_of(first) not in spare["output"]


@pytest.mark.parametrize(
    ("rules", "dues", "points"),
    [
        (RULES, [on(2)], 8),
        (RULES, [on(2), on(3)], 10),
        ("late = { percent_per_day = 10 }", [on(2)], 9),
        ("", [on(2)], 10),
    ],
)
def test_whose_due_date_holds(tmp_path, rules, dues, points):
    assignment = read_assignment(kit.assignment(tmp_path, top=rules))
    users = [{"name": f"S{n}", "assignment": {"due_date": due}} for n, due in enumerate(dues)]
    given = {"created_at": on(3), "assignment": {"due_date": on(2)}, "users": users}
    metadata = read_metadata(write(tmp_path, {"m.json": json.dumps(given)}) / "m.json")
    settings = Settings("hidden", False, 10)
    report = AutograderResults(metadata.dated(assignment), settings, metadata.members)
    passes = {"Formula": Outcome(Verdict.OK), "Run": Outcome(Verdict.OK, 50)}
    results = report.results([JudgedAttempt(outcomes=passes, time=metadata.created_at)])
    assert results["score"] == points
    assert ("S0, S1" in results["output"]) == (len(dues) > 1)


@pytest.mark.parametrize(
    ("late", "ends", "own", "points"),
    [
        ("late = { percent_per_day = 10 }", "04T12:00", {}, 8),  # Its last minute counts.
        ("late = { percent_per_day = 10 }", "04T11:59", {}, 0),
        ("late = { percent_per_day = 10, days = 1 }", "05T12:00", {}, 8),
        ("late = { percent_per_day = 10 }", "03T12:00", {"late_due_date": "05T12:00"}, 8),
        ("late = { percent_per_day = 10 }", "03T12:00", {"due_date": "05T12:00"}, 10),
        ("due = 2027-03-02T18:00:00Z", "05T12:00", {}, 0),
    ],
)
def test_the_late_due_date_ends_the_late_period(tmp_path, late, ends, own, points):
    def dates(**more):
        given = {"due_date": "02T18:00", "late_due_date": ends} | more
        return {key: f"2027-03-{time}:00Z" for key, time in given.items()}

    users = [{"name": "S", "assignment": dates(**own)}]
    given = {"created_at": "2027-03-04T12:00:30Z", "assignment": dates(), "users": users}
    metadata = read_metadata(write(tmp_path, {"m.json": json.dumps(given)}) / "m.json")
    assignment = metadata.dated(read_assignment(kit.assignment(tmp_path, top=late)))
    report = AutograderResults(assignment, Settings("hidden", False, 10), metadata.members)
    passes = {"Formula": Outcome(Verdict.OK), "Run": Outcome(Verdict.OK, 50)}
    attempt = JudgedAttempt(outcomes=passes, time=metadata.created_at)
    assert report.results([attempt])["score"] == points


def test_the_limits_fit_the_container(tmp_path, monkeypatch):
    parts = "".join(
        CHECK.replace("Formula", n) + f'function = "{n}"\n' for n in ("greedy", "slow", "fine")
    )
    code = RIGHT + "def greedy(g):\n    return len(bytearray(300 << 20))\n"
    code += "def slow(g):\n    import time\n    time.sleep(5)\n    return 1\n"
    code += "def fine(g):\n    return calc_score(g)\n"
    monkeypatch.setattr(fitting, "memory_mib", lambda: 456)
    monkeypatch.setattr(fitting, "SHARE_KEPT_FOR_A_TEST", 0.5)
    container = fitting.Container(read_assignment(kit.assignment(tmp_path, parts)), minutes=0.2)
    outcomes = container.judge(work_of_files({"a.py": code.encode()})).outcomes
    assert [outcomes[name].verdict for name in ("greedy", "slow", "fine")] == ["MLE", "TLE", "OK"]
    assert 228 in outcomes["greedy"].fault.message.args.values()
    assert outcomes["slow"].fault.message.id == "gradescope.out_of_time"


def test_a_visible_test_does_not_tell_whether_a_hidden_one_that_it_needs_passed(tmp_path):
    assignment = read_assignment(kit.assignment(tmp_path, f"{CHECK}hidden = true\n{RUN}"))
    report = AutograderResults(
        assignment, Settings("after_published", False, 10), [named_student("a")]
    )
    passed, failed = (
        report.results([JudgedAttempt(outcomes={"Formula": check, "Run": Outcome(Verdict.OK, 50)})])
        for check in (Outcome(Verdict.OK), Outcome(Verdict.WA))
    )
    assert (passed["score"], failed["score"]) == (10, 0)
    assert (passed["tests"][1], passed["output"]) == (failed["tests"][1], failed["output"])
    assert "50.00" in passed["tests"][1]["output"]


def test_a_sheet_with_calls_and_cases_is_graded_in_the_container(tmp_path):
    sheet = kit.EXAMPLES.with_name("example-sheet")
    assert judge("gradescope", sheet, "--out", tmp_path / "sheet.zip").returncode == 0
    answer = (sheet / "class" / "right.py").read_text().replace("> 0.5", "< 0.5")
    results = Container(tmp_path, tmp_path / "sheet.zip").grade({"answer.py": answer})
    assert [test["score"] for test in results["tests"]] == [3, 3, 4, 3, 1, 3, 0]
