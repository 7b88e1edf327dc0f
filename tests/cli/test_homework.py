"""Whole homeworks: parts, several files, a roster, and what an earlier release left."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from judge.course.assignment import read_assignment
from judge.course.grades import SameCode
from judge.course.grading.practice import practise
from judge.course.report import grades_csv
from judge.course.report.attention import attention
from judge.course.report.feedback import NOT_GRADED
from judge.messages import Message
from judge.support.errors import InputError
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
    grade_class,
    moved,
    points,
    rows,
    write,
)
from tests.raising import raises
from tests.support import ROOT, SUBMISSIONS, judge

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs confinement")

GRADE = ("grade", "hw", "class", "--out", "out")
GINI = (EXAMPLES / "gini-instead.py").read_text()


@pytest.fixture(autouse=True)
def in_a_course_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell} for cell in cells]
    return json.dumps({"cells": code, "metadata": {}, "nbformat": 4})


def test_the_example_homework(tmp_path):
    example = ROOT / "docs" / "example-homework"
    shutil.copytree(example, "hw")
    kit.shorten_runs(tmp_path / "hw")
    asked = grade_class(example / "download", roster=tmp_path / "hw" / "roster.csv")
    assert [g.student for g in asked.results.grades if g.points is None] == [
        "Student 4",
        "Student 5",
    ]
    assert asked.results.remarks == (
        Message("grading.give_late_days", file=Path("out/late-days.csv")),
    )
    answers = rows(example / "late-days.csv")
    blank = {name: row | {"days_late": ""} for name, row in answers.items()}
    assert rows(tmp_path / "out" / "late-days.csv") == blank

    shutil.copy(example / "late-days.csv", "out")
    graded = grade_class(example / "download", roster=tmp_path / "hw" / "roster.csv")
    assert graded.ran == 0 and all(c.why.find("moves.late_days_given") for c in graded.changes)
    assert points(tmp_path / "out") == {
        "Student 1": "30",
        "Student 2": "30",  # A pair, of whom one handed in.
        "Student 3": "30",
        "Student 4": "27",  # A day late.
        "Student 5": "30",  # Late by the download, but with an extension.
        "Student 6": "20",  # No gain ratio.
        "Student 7": "30",
        "Student 8": "22",  # A reversed sign in one part.
        "Student 9": "0",
    }
    flagged = [each.args for each in attention(graded.results) if each.id == "grading.applies_to"]
    assert {"note": Message("results.nothing_submitted"), "students": ["Student 9"]} in flagged
    header, *table = grades_csv.table(graded.results)
    results = {row[0]: row[header.index("result")] for row in table}
    assert results["Student 6"] == str(Message("results.not_written"))

    edit(tmp_path / "hw" / "assignment.toml", "percent_per_day = 10", "percent_per_day = 50")
    again = grade_class(example / "download", roster=tmp_path / "hw" / "roster.csv")
    assert (again.ran, moved(again)) == (0, [("Student 4", 27, 15)])


def test_late_days_hold_for_one_submission_and_an_override_needs_none(tmp_path):
    kit.assignment(tmp_path / "hw", CHECK, "late = { percent_per_day = 10, days = 3 }")
    write(tmp_path / "class", {"a_LATE_1_11_x.py": RIGHT, "b_LATE_2_12_x.py": RIGHT})
    days = "Days_late;Student;Submission;Note\n2,5;a;a_LATE_1_11_x.py;Ill\n"
    overrides = "student,points,reason\nb,5 of 8,Oral\n"
    out = write(tmp_path / "out", {"late-days.csv": days, "overrides.csv": overrides})
    assert judge(*GRADE).returncode == 0 and points(out) == {"a": "5.6", "b": "5"}

    write(tmp_path / "class", {"a_LATE_1_13_x-1.py": RIGHT})
    assert judge(*GRADE).returncode == 3 and points(out) == {"a": "", "b": "5"}
    assert str(NOT_GRADED) not in (out / "feedback" / "canvas-1.txt").read_text()
    asked = rows(out / "late-days.csv", "submission")
    assert {name: (row["days_late"], row["note"]) for name, row in asked.items()} == {
        "a_LATE_1_11_x.py": ("2,5", "Ill"),
        "a_LATE_1_13_x-1.py": ("", None),
    }
    edit(out / "late-days.csv", "a,,", "a,-1,")
    with raises(InputError, "grading.bad_days", name="a", text="-1"):
        grade_class()
    edit(out / "late-days.csv", "a,-1,", "a,4,")  # Too late, so the attempt before it counts.
    assert moved(grade_class()) == [("a", None, 5.6)]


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
    grades = grade_class().results.grades
    expected = [("answer.ipynb", 8), ("info_gain.py", 8), ("old.py", 2)]
    assert [(grade.file, grade.points) for grade in grades] == expected
    at_home = read_assignment("hw/student")
    grades = [practise(at_home, tmp_path / "class" / name) for name in "abc"]
    assert [(grade.file, grade.points) for grade in grades] == expected


def test_zeros_that_are_probably_right_are_listed_for_the_teacher(tmp_path):
    kit.assignment(tmp_path / "hw", CHECK + RUN)
    students = {
        "renamed.py": RIGHT.replace("calc_score", "calcScore"),
        "package.py": "import click\n" + RIGHT.replace("0.0", "click.echo and 0.0"),
        "colon.py": RIGHT.replace("(label_groups):", "(label_groups)"),
        "wrong.py": GINI.replace("calc_score", "calcScore"),
    }
    write(tmp_path / "class", students)
    found = {grade.key: grade.near_misses for grade in grade_class().results.grades}
    assert found.pop("wrong") == []
    assert found["package"] == [Message("results.passes_with_package", package="click")]
    assert found["renamed"][0].args == {"name": "calcScore", "wanted": "calc_score"}
    assert found["colon"][0].find("results.syntax_error")
    assert set(points(tmp_path / "out").values()) == {"0"}
    printed = judge(*GRADE).stdout
    for key, (secret,) in found.items():
        assert str(secret) in printed
        assert str(secret) not in (tmp_path / "out" / "feedback" / f"{key}.txt").read_text()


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
    assert grade_class().results.same_code == (
        SameCode(("a", "b")),
        SameCode(("c",), Message("grading.shipped_answer", file="info_gain.py")),
        SameCode(("d",), Message("grading.reference_solution")),
    )
    out = tmp_path / "out"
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
    assert stopped.returncode == 2 and "overrides.csv" in stopped.stderr
    edit(tmp_path / "out" / "overrides.csv", "a,8,", "a,10,")
    judge(*GRADE)
    assert points(tmp_path / "out") == {"a": "10", "b": "8.5"}


@pytest.mark.parametrize("with_store", [True, False])
def test_what_the_first_release_wrote_opens_whole(tmp_path, with_store):
    shutil.copytree(FIXTURES / "release-0.1", tmp_path, dirs_exist_ok=True)
    if not with_store:
        (tmp_path / "grades" / ".progress-1.sqlite").unlink()
    before = rows(tmp_path / "grades" / "grades.csv", "id")
    changes = (tmp_path / "grades" / "changes.csv").read_bytes()
    done = judge("grade", "homework", "class", "--out", "grades", "--gradebook", "gradebook.csv")
    assert done.returncode == 0 and (tmp_path / "grades" / "changes.csv").read_bytes() == changes
    after = rows(tmp_path / "grades" / "grades.csv", "id")
    for column in ("points", "max_points", "Formula", "Heart precision", "late"):
        assert {k: row[column] for k, row in after.items()} == {
            k: r[column] for k, r in before.items()
        }

    if with_store:
        assert judge("grade", "homework/student", EXAMPLES / "student-02.py").returncode == 0
        edit(tmp_path / "homework" / "assignment.toml", "points = 8", "points = 8\nclasses = 3")
        starter = tmp_path / "homework" / "student" / "starter.py"
        for_two_classes = starter.read_text()
        assert judge("new", "homework", "--update").returncode == 0
        assert starter.read_text() != for_two_classes


def test_standings_name_nobody_and_survive_a_regrade(tmp_path):
    kit.assignment(tmp_path / "hw", RUN + kit.HIDDEN, 'leaderboard = ["Run", "Unseen"]')
    write(tmp_path, {"class/1001.py": RIGHT, "class/1003.py": "def calc_score(g): 1 / 0"})
    write(tmp_path, {"roster.csv": "id,name,group\n1001,Qa,G\n1002,Qb,G\n1003,Qc,\n"})
    out, pages = tmp_path / "out", []
    for fresh in (False, True):
        graded = grade_class(roster=tmp_path / "roster.csv", fresh=fresh)
        pages.append([(out / f"standings{end}.html").read_text() for end in ("", "-final")])
    assert pages[0] == pages[1]
    first, partner, failed = (grade.notes[-1].args["name"] for grade in graded.results.grades)
    assert first in (out / "feedback" / "1002.txt").read_text()
    for page in pages[0]:
        assert first == partner and page.count(first) == 1 and failed not in page
        assert graded.standings[0].rows[-1].name in page
        assert not re.search(r"Q[abc]|\b100[123]\b", page)
