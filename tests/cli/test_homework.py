"""Whole homeworks: parts, several files, a roster, and what an earlier release left."""

import json
import re
import shutil
import sys

import pytest

from tests.course import kit
from tests.course.kit import (
    CHECK,
    EXAMPLES,
    FIXTURES,
    REVERSED,
    RIGHT,
    RUN,
    ZERO,
    edit,
    rows,
    write,
)
from tests.support import ROOT, SUBMISSIONS, judge

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs confinement")

GRADE = ("grade", "hw", "class", "--out", "out")
GINI = (EXAMPLES / "gini-instead.py").read_text()


@pytest.fixture(autouse=True)
def in_a_course_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def points(out):
    return {name: row["points"] for name, row in rows(out / "grades.csv").items()}


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell} for cell in cells]
    return json.dumps({"cells": code, "metadata": {}, "nbformat": 4})


def test_the_example_homework(tmp_path):
    example = ROOT / "docs" / "example-homework"
    shutil.copytree(example, "hw")
    kit.shorten_runs(tmp_path / "hw")
    done = judge("grade", "hw", example / "download", "--roster", "hw/roster.csv", "--out", "out")
    assert points(tmp_path / "out") == {
        "Student 1": "30",
        "Student 2": "30",  # A pair, of whom one handed in.
        "Student 3": "30",
        "Student 4": "27",  # A day late.
        "Student 5": "30",  # Late by the download, but with an extension.
        "Student 6": "20",  # No gain ratio.
        "Student 7": "30",  # A worse attempt came late.
        "Student 8": "22",  # A reversed sign in one part.
        "Student 9": "0",
    }
    assert "one day is charged: Student 4." in done.stdout
    assert "Handed in nothing: Student 9." in done.stdout

    edit(tmp_path / "hw" / "assignment.toml", "percent_per_day = 10", "percent_per_day = 50")
    again = judge("grade", "hw", example / "download", "--roster", "hw/roster.csv", "--out", "out")
    assert "run for 0." in again.stdout and "Student 4: 27 -> 15, the penalty" in again.stdout


def test_the_best_file_counts_at_home_as_in_class(tmp_path):
    judge("new", "hw")
    kit.shorten_runs(tmp_path / "hw")
    starter = (tmp_path / "hw" / "student" / "starter.py").read_text()
    students = {
        "a/answer.ipynb": notebook(RIGHT),
        "a/starter.py": f"NAME = 'A'\n{starter}",
        "b/info_gain.py": RIGHT,
        "b/extra_credit_gini.py": GINI,
        "c/old.py": REVERSED,
        "c/zero.py": ZERO,
    }
    write(tmp_path / "class", students)
    judge(*GRADE)
    for name, file, mark in (
        ("a", "answer.ipynb", 10),
        ("b", "info_gain.py", 10),
        ("c", "old.py", 2),
    ):
        at_home = judge("grade", "hw/student", f"class/{name}").stdout
        for text in (at_home, (tmp_path / "out" / "feedback" / f"{name}.txt").read_text()):
            assert f"{mark} of 10 points.\nGraded {file}." in text


def test_zeros_that_are_probably_right_are_listed_for_the_teacher(tmp_path):
    kit.assignment(tmp_path / "hw", CHECK + RUN)
    students = {
        "renamed.py": RIGHT.replace("calc_score", "calcScore"),
        "package.py": "import click\n" + RIGHT.replace("0.0", "click.echo and 0.0"),
        "colon.py": RIGHT.replace("(label_groups):", "(label_groups)"),
        "wrong.py": GINI.replace("calc_score", "calcScore"),
    }
    write(tmp_path / "class", students)
    listed = judge(*GRADE).stdout.partition("probably right:\n")[2].partition("\n\n")[0]
    assert [line.split(":")[0].strip() for line in listed.splitlines()] == [
        "colon",
        "package",
        "renamed",
    ]
    assert set(points(tmp_path / "out").values()) == {"0"}
    assert "passes" not in (tmp_path / "out" / "feedback" / "renamed.txt").read_text()


def test_the_same_code_is_a_fact_that_costs_nothing(tmp_path):
    kit.assignment(tmp_path / "hw", CHECK)
    shipped = (SUBMISSIONS / "info_gain.py").read_text()
    students = {
        "a.py": RIGHT,
        "b.ipynb": notebook(
            "# Mine\n"
            + RIGHT.replace("score ", "total ")
            .replace(" score\n", " total\n")
            .replace("calc_total", "calc_score")
        ),
        "c.py": shipped.replace("node_size", "n").replace(" -> float", "").replace("# Pure", "#"),
        "d.py": (tmp_path / "hw" / "solution.py").read_text(),
        "e.py": GINI,
    }
    write(tmp_path / "class", students)
    judge(*GRADE)
    out = tmp_path / "out"
    assert json.loads((out / "results.json").read_text())["same_code"] == [
        {"keys": ["a", "b"], "original": ""},
        {"keys": ["c"], "original": "the judge's submissions/info_gain.py"},
        {"keys": ["d"], "original": "the reference solution"},
    ]
    assert list(points(out).values()) == ["8", "8", "8", "8", "0"]
    assert (out / "code" / "a" / "a.py").read_text() == RIGHT
    assert "def calc_score" in (out / "code" / "b" / "b.ipynb.py").read_text()
    assert RIGHT.strip() in judge(*GRADE, "--student", "a").stdout


def test_an_override_does_not_shrink_when_a_test_is_added(tmp_path):
    kit.assignment(tmp_path / "hw", CHECK)
    write(tmp_path, {"class/a.py": ZERO, "class/b.py": RIGHT})
    write(tmp_path / "out", {"overrides.csv": "student,points,reason\na,8,Oral\nb,-1.5,No name\n"})
    judge(*GRADE)
    assert points(tmp_path / "out") == {"a": "8", "b": "6.5"}

    kit.assignment(tmp_path / "hw", CHECK + RUN)
    stopped = judge(*GRADE)
    assert (
        stopped.returncode == 2 and "gives 8 of 8, but the assignment now has 10" in stopped.stderr
    )
    edit(tmp_path / "out" / "overrides.csv", "a,8,", "a,10,")
    judge(*GRADE)
    assert points(tmp_path / "out") == {"a": "10", "b": "8.5"}


@pytest.mark.parametrize("with_store", [True, False])
def test_what_the_first_release_wrote_opens_whole(tmp_path, with_store):
    shutil.copytree(FIXTURES / "release-0.1", tmp_path, dirs_exist_ok=True)
    if not with_store:
        (tmp_path / "grades" / ".progress-1.sqlite").unlink()
    before = rows(tmp_path / "grades" / "grades.csv", "id")
    done = judge("grade", "homework", "class", "--out", "grades", "--gradebook", "gradebook.csv")
    assert done.returncode == 0 and "moved" not in done.stdout
    after = rows(tmp_path / "grades" / "grades.csv", "id")
    for column in ("points", "max_points", "verdict", "Heart precision", "late"):
        assert {k: row[column] for k, row in after.items()} == {
            k: r[column] for k, r in before.items()
        }

    if with_store:
        assert "10 of 10" in judge("grade", "homework/student", EXAMPLES / "student-02.py").stdout
        edit(tmp_path / "homework" / "assignment.toml", "points = 8", "points = 8\nclasses = 3")
        assert judge("new", "homework", "--update").returncode == 0
        assert "0 to K-1" in (tmp_path / "homework" / "student" / "starter.py").read_text()


def test_standings_name_nobody_and_survive_a_regrade(tmp_path):
    kit.assignment(tmp_path / "hw", RUN + kit.HIDDEN, 'leaderboard = ["Run", "Unseen"]')
    write(tmp_path, {"class/1001.py": RIGHT, "class/1003.py": "def calc_score(g): 1 / 0"})
    write(tmp_path, {"roster.csv": "id,name,group\n1001,Qa,G\n1002,Qb,G\n1003,Qc,\n"})
    out, pages = tmp_path / "out", []
    for more in ((), ("--fresh",)):
        assert judge(*GRADE, "--roster", "roster.csv", *more).returncode == 0
        pages.append([(out / f"standings{end}.html").read_text() for end in ("", "-final")])
    assert pages[0] == pages[1]
    told = [(out / "feedback" / f"100{n}.txt").read_text() for n in (1, 2, 3)]
    first, partner, failed = (re.search("standings is (.*)[.]", text)[1] for text in told)
    for page in pages[0]:
        assert first == partner and page.count(first) == 1 and failed not in page
        assert "majority class" in page and not re.search(r"Q[abc]|\b100[123]\b", page)
