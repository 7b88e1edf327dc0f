"""A course that 0.2.0 served, and its backup, each written once on SQLite and once on PostgreSQL.

That release took `A+` and `A-` for one group, and `ab12` and `AB12` for two people. On its site,
one student was withdrawn, the assistant was made a student, and a rejudge raised one grade.
"""

import csv
import gzip
import re
import shutil
import sqlite3
from contextlib import closing
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from judge.messages import Message
from tests.course.kit import assignment, rows
from tests.support import judge
from tests.web.kit import Client, Server, until

TERM = Path(__file__).with_name("fixtures") / "0.2.0-term"
POINTS = {row["student"]: row["points"] for row in rows(TERM / "grades.csv").values()}


@pytest.fixture
def course(tmp_path):
    folder = assignment(tmp_path / "hw")
    shutil.copy(TERM / "assignment.toml", folder)
    return folder


def load(sql, data, database):
    if database:
        with psycopg.connect(database[1]) as connection:
            connection.execute(sql)
    else:
        with closing(sqlite3.connect(data / "database.sqlite3")) as connection:
            connection.executescript(sql)


@pytest.mark.parametrize("source", ["database.sql.gz", "course.backup.gz"])
def test_every_grade_link_and_token_is_as_it_was(course, database, source):
    written = TERM / ("postgresql" if database else "sqlite")
    (data := course / "server-data").mkdir()
    shutil.copy(written / "access.csv", data)
    content = gzip.decompress((written / source).read_bytes())
    if source == "database.sql.gz":
        load(content.decode(), data, database)
    else:
        (backup := course.with_name("backup")).write_bytes(content)
        done = judge("restore", course, backup, *database)
        assert done.returncode == 0, done.stderr

    # One file may no longer list both spellings of an id.
    roster = (TERM / "roster.csv").read_text().replace("AB12,Upper Case,,\n", "")
    with Server(course, *database, roster=roster) as server:
        with (written / "access.csv").open(encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                user = Client(server.url, row["token"])
                user.get(urlsplit(row["link"]).path)
                assert row["name"] in user.get("/account").words
                assert user.get("/api/submissions/999").status == 404
        teacher = server.user("t1")

        def points():
            return {row["student"]: row["points"] for row in teacher.grades().values()}

        assert points() | {"Has Left": "8"} == POINTS and "Has Left" not in points()
        assert server.user("p2").look(1)["points"] == 8
        assert server.user("a1").get("/history").status == 403
        pseudonym = (written / "pseudonym.txt").read_text().strip()
        until(lambda: pseudonym in server.user("p1").get("/assignments/hw/leaderboard").words)
        assert re.search(r"Lower Case ab12 .* 1.6 3.2", teacher.get("/history/1").words)
        alert = Message("people.row_differs", row="Assistant One (a1)")
        undecided = re.search(r'class="banner warn">.*href="(/history/\d+)', teacher.get("/").text)
        assert str(alert) in unescape(teacher.get(undecided[1]).words)

        teacher.act("/people/add", [("roster.csv", roster)], roster="")
        assert (points()["Plus One"], points()["Minus One"]) == ("8", "0")
        kept = teacher.page_of("ab12").rpartition("/")[2]
        teacher.act(f"/people/{kept}/merge", other="AB12")
        assert points()["Lower Case"] == "4.7" and "Upper Case" not in points()
    assert "Traceback" not in server.log


def test_it_is_backed_up_before_any_server_has_migrated_it(course, tmp_path):
    (data := course / "server-data").mkdir()
    load(gzip.decompress((TERM / "sqlite" / "database.sql.gz").read_bytes()).decode(), data, ())
    done = judge("backup", course, tmp_path / "backup")
    assert done.returncode == 0, done.stderr
    with closing(sqlite3.connect(":memory:")) as both:
        both.execute("ATTACH ? AS old", [str(data / "database.sqlite3")])
        both.execute("ATTACH ? AS new", [str(tmp_path / "backup")])
        for table in ("web_person", "web_attempt", "web_upload", "web_mark"):
            old, new = (
                both.execute(f"SELECT * FROM {name}.{table} ORDER BY id").fetchall()
                for name in ("old", "new")
            )
            assert old and old == new


def test_its_download_gives_the_same_grades(course):
    out = course.with_name("out")
    judge("grade", course, TERM / "sqlite" / "hand-ins.zip", "--out", out)
    assert {name: row["points"] for name, row in rows(out / "grades.csv").items()} == POINTS
