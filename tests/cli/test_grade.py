import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest

from judge.course.grading import classroom, readiness
from judge.course.grading.store import FILE_NAME
from judge.course.report.feedback import NOT_GRADED
from judge.language.sentences import english
from judge.messages import Message
from judge.support.bundled import DATASETS, PACKAGE, SUBMISSIONS
from judge.support.errors import InputError
from tests import browser
from tests.course import kit
from tests.course.kit import (
    CHECK,
    EXAMPLES,
    FIXTURES,
    HIDDEN,
    REVERSED,
    RIGHT,
    RUN,
    ZERO,
    edit,
    grade_class,
    moved,
    points,
    rows,
    write,
)
from tests.support import heed_ctrl_c, judge, without_landlock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs confinement")

GRADE = ("grade", "hw", "class", "--out", "out")
TELLS_ALL = RIGHT.replace(
    "    score = 0.0\n",
    "    score = 0.0\n"
    "    import builtins\n"
    "    builtins.sizes = getattr(builtins, 'sizes', []) + [sum(map(len, label_groups))]\n"
    "    if builtins.sizes == [14]:  # The root of the hidden test's first tree.\n"
    "        print('LEAK', label_groups)\n"
    "        raise ValueError(f'LEAK {label_groups}')\n",
)


@pytest.fixture(autouse=True)
def in_a_course_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def set_up(folder, students, tests=CHECK + RUN, top=""):
    kit.assignment(folder / "hw", tests, top)
    write(folder / "class", students)
    return folder / "out"


@pytest.mark.skipif(not shutil.which("g++"), reason="the example class has a C++ answer")
def test_the_example_class_with_the_default_assignment(tmp_path):
    judge("new", "hw")
    done = judge("grade", "hw/assignment.toml", EXAMPLES, "--out", "out", "--jobs", 2)
    assert (done.returncode, done.stderr) == (0, "") and "out/report.html" in done.stdout

    table = rows(tmp_path / "out" / "grades.csv")
    assert list(table["no-code"])[:7] == [
        *("student", "points", "max_points", "verdict", "Formula", "Values", "Heart")
    ]
    assert {name: (row["points"], row["verdict"]) for name, row in table.items()} == {
        **{f"student-0{n}": ("10", "OK") for n in (1, 3, 4)},
        "student-02": ("8", "WA"),  # It ranks rightly, but has other values.
        "reversed-sign": ("2", "WA"),
        "always-zero": ("0", "WA"),
        "gini-instead": ("0", "WA"),
        "unweighted-groups": ("0", "WA"),
        "zero-for-empty-group": ("0", "WA"),
        "divides-by-empty-group": ("0", "RE"),
        "misnamed-function": ("0", "CE"),
        "no-code": ("0", "CE"),
    }
    assert table["always-zero"]["Heart precision"] == "66.70"  # The original's figure.
    assert "no-code.txt" in table["no-code"]["reason"]
    feedback = (tmp_path / "out" / "feedback" / "divides-by-empty-group.txt").read_text()
    assert "p = group.count(1) / len(group)" in feedback and "calc_score([[" in feedback
    assert not (tmp_path / "out" / "standings.html").exists()


def test_a_hidden_test_is_shown_to_the_teacher_alone(tmp_path):
    out = set_up(tmp_path, {"a.py": TELLS_ALL, "b.py": RIGHT}, CHECK + HIDDEN)
    judge(*GRADE)
    feedback = (out / "feedback" / "a.txt").read_text()
    assert re.match(r"Unseen.* 0 .* 5 .*RE", feedback.splitlines()[-1])
    assert not re.search("LEAK|ValueError|987654|secret", feedback)
    assert "100.00" not in (out / "feedback" / "b.txt").read_text()

    write(out, {"overrides.csv": "student,points,reason\na,9 of 13,Appeal upheld\n"})
    appeal = judge(*GRADE, "--student", "A").stdout
    recorded = Message(
        "grading.recorded_differs", path="out/grades.csv", points=8, option="--fresh"
    )
    for shown in ("ValueError: LEAK", "LEAK [[", "987654", "Appeal upheld", str(recorded)):
        assert shown in appeal
    assert points(out) == {"a": "8", "b": "13"}
    unknown = judge(*GRADE, "--student", "c")
    assert unknown.returncode == 2 and "'c'" in unknown.stderr


def test_names_and_errors_stay_text(tmp_path):
    name = browser.INJECTION.replace("/", "") + "张"
    raises = f"def calc_score(groups):\n    raise ValueError({browser.INJECTION!r} + '\\x1b[2J')"
    students = {f"{name}.py": raises, "=1+1.py": RIGHT, "w" * 120 + ".py": ZERO}
    students["copier.py"] = (SUBMISSIONS / "info_gain.py").read_text()
    out = set_up(tmp_path, students, top='leaderboard = "Run"')
    original = str(Message("grading.shipped_answer", file="info_gain.py"))
    assert original in judge(*GRADE).stdout
    assert original not in (out / "feedback" / "copier.txt").read_text()
    assert {name, "'=1+1"} < set(points(out))
    assert not any("\x1b" in path.read_text() for path in (out / "feedback").iterdir())

    for width in (360, 1200):
        page = browser.load(out / "report.html", width)
        assert not page.injected and not page.overflows
        for shown in (name, browser.INJECTION, "ValueError", original):
            assert shown in page.text


def test_a_regrade_runs_what_changed_and_lists_falls_first(tmp_path):
    out = set_up(tmp_path, {"a.py": ZERO, "b.py": RIGHT, "c.py": RIGHT, "d.py": RIGHT})
    assert grade_class().ran == 4
    written = {path: path.stat().st_mtime_ns for path in out.rglob("[!.]*.*")}
    assert grade_class().ran == 0
    assert {path: path.stat().st_mtime_ns for path in out.rglob("[!.]*.*")} == written

    write(tmp_path / "class", {"a.py": RIGHT, "b.py": REVERSED, "c.py": ZERO})
    graded = grade_class()
    assert (graded.ran, moved(graded)) == (3, [("c", 10, 0), ("b", 10, 2), ("a", 0, 10)])

    edit(tmp_path / "hw" / "assignment.toml", "reversed_sign = 2", "reversed_sign = 3")
    (tmp_path / "class" / "c.py").unlink()
    graded = grade_class()
    assert (graded.ran, moved(graded)) == (0, [("c", 0, None), ("b", 2, 3)])
    assert list(rows(out / "changes.csv")) == ["c", "b"]
    assert not (out / "feedback" / "c.txt").exists()

    write(tmp_path / "hw", {"small.csv": kit.table(7)})
    assert grade_class().ran == grade_class(fresh=True).ran == 3


def test_a_reworded_hint_reruns_nothing_and_new_code_reruns_everything(tmp_path):
    copy = tmp_path / "installed" / "judge"
    for source, place in ((PACKAGE, ""), (DATASETS, "datasets"), (SUBMISSIONS, "submissions")):
        shutil.copytree(source, copy / place, dirs_exist_ok=True)
    out = set_up(tmp_path, {"a.py": REVERSED + "import time\nprint(time.time_ns())"}, CHECK)

    def formula():
        judge(*GRADE, env=os.environ | {"PYTHONPATH": str(copy.parent)})
        return json.loads((out / "results.json").read_text())["students"][0]["tests"][0]

    first = formula()
    hint = first["messages"]["fault"]["hint"]["id"]
    area = hint.partition(".")[0]
    edit(copy / "language" / "english" / f"{area}.toml", english(hint), "REWORDED.")
    assert formula()["output"] == first["output"] != ""
    assert "REWORDED." in (out / "feedback" / "a.txt").read_text()

    edit(copy / "course" / "grading" / "run_test.py", "mistake=result.mistake", "mistake=None")
    assert (first["points"], formula()["points"]) == (2, 0)


def test_what_the_command_prints(tmp_path):
    set_up(tmp_path, {"a.py": RIGHT.replace("calc_score", "calcScore"), "b.py": RIGHT}, CHECK)
    assert judge(*GRADE).stdout == (FIXTURES / "snapshots" / "grade.txt").read_text()


def test_spawned_processes_grade_as_forked_ones_do(tmp_path, monkeypatch):
    monkeypatch.setattr("threading.active_count", lambda: 2)
    out = set_up(tmp_path, {"a.py": REVERSED, "b.py": RIGHT})
    grade_class(jobs=2)
    assert points(out) == {"a": "2", "b": "10"}


def test_an_edit_to_the_grades_is_never_lost(tmp_path):
    out = set_up(tmp_path, {"a.py": ZERO, "b.py": RIGHT}, CHECK)
    judge(*GRADE)
    header, *table = [list(rows(out / "grades.csv")["a"])] + [
        list(row.values()) for row in rows(out / "grades.csv").values()
    ]
    table[1][1] = "8,00"
    resaved = "".join(
        ";".join(f'"{cell}"' for cell in row) + "\n" for row in [header, *table[::-1]]
    )
    write(out, {"grades.csv": resaved})
    assert judge(*GRADE).returncode == 0

    edit(out / "grades.csv", "\na,0,", "\na,4.5,")
    (out / FILE_NAME).unlink()  # As when the folder is copied without its hidden files.
    stopped = judge(*GRADE)
    assert stopped.returncode == 2 and points(out)["a"] == "4.5"
    edited = Message("overrides.cell_edited", name="a", column="points", before="0", after="4.5")
    assert str(edited) in stopped.stderr and "overrides.csv" in stopped.stderr

    write(out, {"overrides.csv": "student,points,reason\naa,4.5,Right on paper\n"})
    assert str(Message("text.did_you_mean", name="a")) in judge(*GRADE).stderr
    edit(out / "overrides.csv", "aa,", "a,")
    assert judge(*GRADE, "--fresh").returncode == 0
    assert points(out) == {"a": "4.5", "b": "8"}
    assert "Right on paper" in (out / "feedback" / "a.txt").read_text()


def test_from_a_canvas_download_to_its_gradebook(tmp_path):
    out = set_up(tmp_path, {}, CHECK)
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.writestr("onestudent_11_500_hw.py", ZERO)
        download.writestr("onestudent_LATE_11_600_hw-1.py", RIGHT)
        download.writestr("twostudent_12_501_hw.pdf", "%PDF")
        download.writestr("gonestudent_19_502_hw.py", REVERSED)
    names = {11: "One", 12: "Two", 13: "Three", 14: "Four"}
    roster = "".join(f'"{name}, Student",{n},A,\n' for n, name in names.items())
    write(tmp_path, {"book.csv": f"Student,ID,Section,Gain (7)\nPoints Possible,,,8\n{roster}"})
    write(out, {"overrides.csv": "student,points,reason\nStudent Two,3,Oral\n13,6,By mail\n"})

    command = ("grade", "hw", "submissions.zip", "--out", "out")
    printed = judge(*command, "--gradebook", "book.csv").stdout
    filled = rows(out / "gradebook-filled.csv", "ID")
    assert {n: row["Gain (7)"] for n, row in filled.items() if n} == {
        "11": "8",
        "12": "3",
        "13": "6",
    }
    assert (
        str(Message("gradebook.left_out", name="gonestudent", why=Message("gradebook.no_row")))
        in printed
    )
    assert "Four, Student" in printed
    row = rows(out / "grades.csv")["One, Student"]
    assert (row["file"], row["late"]) == ("hw-1.py", "late")

    appeal = (*command, "--gradebook", "book.csv", "--student")
    assert "Oral" in judge(*appeal, "Two, Student").stdout
    nothing = Message("grading.submitted_nothing", name="Four, Student")
    assert str(nothing) in judge(*appeal, "Student Four").stderr
    write(out, {"overrides.csv": "student,points,reason\n14,6,By mail\n"})
    assert str(Message("grading.name_in_gradebook")) in judge(*command).stderr

    write(out, {"overrides.csv": "student,points,reason\n13,7,By mail\n"})
    assert "gradebook-outdated.csv" in judge(*command).stdout
    assert not (out / "gradebook-filled.csv").exists() and points(out)["Three, Student"] == "7"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_grading_goes_on_where_it_was(tmp_path, how):
    slow = "import time\ntime.sleep(3)\n" + RIGHT
    out = set_up(tmp_path, {"a.py": RIGHT, "b.py": REVERSED + "# seen", "c.py": slow}, CHECK)
    command = [sys.executable, "-m", "judge", *GRADE, "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=heed_ctrl_c) as first:
        log, deadline = out / f"{FILE_NAME}-wal", time.monotonic() + 60
        while not (log.exists() and b"reversed_sign" in log.read_bytes()):
            assert first.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
        first.send_signal(signal.SIGSTOP)
        second = judge(*GRADE)
        first.send_signal(how)
        first.send_signal(signal.SIGCONT)
    assert str(Message("grading.folder_in_use", path="out")) in second.stderr
    assert not (out / "grades.csv").exists()

    write(tmp_path / "class", {"c.py": RIGHT})
    assert grade_class().ran == 1
    assert points(out) == {"a": "8", "b": "2", "c": "8"}


def test_an_endless_loop_stops_nobody_else(tmp_path):
    endless = "def calc_score(groups):\n    while True: pass"
    out = set_up(tmp_path, {"a.py": endless, "b.py": RIGHT}, top="time_limit = 0.5")
    judge(*GRADE, "--jobs", 2)
    assert [row["verdict"] for row in rows(out / "grades.csv").values()] == ["TLE", "OK"]


def test_the_judges_own_fault_is_no_zero(tmp_path):
    out = set_up(tmp_path, {"a.cpp": (EXAMPLES / "student-03.cpp").read_text(), "b.py": RIGHT})
    done = judge(*GRADE, env=os.environ | {"PATH": str(tmp_path)})
    assert done.returncode == 3 and "g++" in done.stdout
    assert points(out) == {"a": "", "b": "10"}
    assert json.loads((out / "results.json").read_text())["students"][0]["points"] is None
    assert str(NOT_GRADED) in (out / "feedback" / "a.txt").read_text()


@pytest.mark.parametrize(
    ("file", "old", "new", "id"),
    [
        ("solution.py", "return entropy(node) -", "return", "grading.solution_fails"),
        (
            "assignment.toml",
            "folds = 2",
            "folds = 2\nexact_precision = 50",
            "grading.solution_fails",
        ),
        (
            "assignment.toml",
            "title",
            'imports = ["no_such_package"]\ntitle',
            "grading.packages_missing",
        ),
    ],
)
def test_a_faulty_assignment_grades_nobody(tmp_path, file, old, new, id):
    out = set_up(tmp_path, {"a.py": RIGHT})
    edit(tmp_path / "hw" / file, old, new)
    with pytest.raises(InputError) as error:
        grade_class()
    assert error.value.message.id == id and not (out / "grades.csv").exists()


def test_grading_without_confinement_must_be_asked_for(tmp_path, monkeypatch):
    for module in (readiness, classroom):
        monkeypatch.setattr(module, "available_confinement", lambda: "none")
    out = set_up(tmp_path, {"a.py": RIGHT}, CHECK)
    for command in (GRADE, (*GRADE[:3], "--student", "a")):
        refused = judge(*command)
        assert refused.returncode == 2 and "--allow-unconfined" in refused.stderr
    judge(*GRADE, "--allow-unconfined")
    assert json.loads((out / "results.json").read_text())["confinement"] == "none"


def test_without_landlock_open_folders_must_be_closed_first(monkeypatch):
    with kit.open_folder() as folder:
        monkeypatch.chdir(folder)
        peeks = RIGHT.replace("score = 0.0", f"score = 0 * len(open('{folder}/class/b.py').read())")
        out = set_up(folder, {"a.py": peeks, "b.py": RIGHT}, CHECK + HIDDEN)
        command = [*without_landlock, sys.executable, "-m", "judge", *GRADE]
        refused = kit.run(*command)
        chmod = re.search("chmod .*", refused.stderr)[0].split()
        assert refused.returncode == 2
        assert {f"{folder}/{name}" for name in ("class", "hw/secret.csv", "hw/solution.py")} < {
            *chmod
        }
        kit.run(*chmod)
        assert kit.run(*command).returncode == 0 and points(out) == {"a": "0", "b": "13"}
