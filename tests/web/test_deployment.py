"""Starting safely, HTTPS, and the database as a stored format."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from judge.messages import Message
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, RUN, assignment
from tests.support import ROOT, judge
from tests.web.https import documented_nginx, make_certificate
from tests.web.kit import ROSTER, Client, Server, verdicts

FIXTURES = Path(__file__).parent / "fixtures"
EXAMPLE_URL = "--url https://judge.example.edu"


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            ["--host", "0.0.0.0"],
            Message(
                "server.unencrypted",
                cert="--cert",
                key="--key",
                behind_proxy="--behind-proxy",
                self_signed="--self-signed",
            ),
        ),
        (
            ["--self-signed", "--behind-proxy"],
            Message("certificate.one_source", options=("--self-signed", "--behind-proxy")),
        ),
        (["--behind-proxy"], Message("server.url_needed", example=EXAMPLE_URL)),
        (
            ["--behind-proxy", "--url", "http://judge.invalid"],
            Message("server.url_form", example=EXAMPLE_URL),
        ),
        (["--database", "mysql://user:hunter2@localhost/x"], Message("server.database_form")),
    ],
)
def test_it_refuses_to_start_unsafely(tmp_path, options, words):
    done = judge("serve", assignment(tmp_path / "hw"), "--port", 0, *options)
    assert (done.returncode, str(words) in done.stderr) == (2, True), done.stderr
    assert "hunter2" not in done.stderr


def test_it_will_not_start_without_confinement(tmp_path):
    done = python(f"""
import sys, judge.cli, judge.runner.confinement.status as status
status.available_confinement = lambda: "none"
sys.argv[1:] = ["serve", {str(assignment(tmp_path / "hw"))!r}, "--port", "0"]
judge.cli.main()
""")
    assert (done.returncode, str(Message("server.cannot_confine")) in done.stderr) == (2, True), (
        done.stderr
    )
    assert "allow-unconfined" not in done.stderr


def test_other_commands_import_nothing_of_the_server():
    done = python("""
import sys, judge.cli
sys.argv[1:] = ["--help"]
try:
    judge.cli.main()
finally:
    print([name for name in sys.modules if name.startswith(("django", "judge.web"))])
""")
    assert "serve" in done.stdout and done.stdout.endswith("[]\n")


def test_the_migrations_match_the_models_and_the_deployment_checks_pass(tmp_path):
    (tmp_path / "server-data").mkdir()
    done = python(f"""
import pathlib
from django.core.management import call_command
from judge.web import settings
settings.configure(pathlib.Path({str(tmp_path)!r}), url="https://judge.invalid", behind_proxy=True)
call_command("makemigrations", "web", "--check", "--dry-run")
call_command("check", "--deploy", "--fail-level", "WARNING")
""")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "no issues (2 silenced)" in done.stdout


def test_it_can_provide_https_itself(tmp_path):
    cert, key, context = make_certificate(tmp_path)
    with Server(assignment(tmp_path / "hw"), "--cert", cert, "--key", key) as server:
        assert server.access["s1"]["link"].startswith("https://127.0.0.1:")
        student = server.user("s1", context=context)
        assert student.judged(RIGHT)["points"] == 10
        assert student.get("/account").headers["Strict-Transport-Security"] == "max-age=2592000"


def test_the_documented_nginx_takes_large_uploads_and_logs_no_link(tmp_path):
    *_, context = make_certificate(tmp_path)
    with documented_nginx(tmp_path) as (plain, options):
        with Server(assignment(tmp_path / "hw", CHECK), *options) as server:
            link = urlsplit(server.access["s1"]["link"]).path
            assert Client(f"http://127.0.0.1:{plain}").get(link).status == 301
            student = server.user("s1", context=context)
            assert "Secure" in student.get(link).headers["Set-Cookie"]
            assert student.judged(RIGHT + "#" * (1 << 20))["points"] == 8
            assert [student.get(page).status for page in ("/sign-in", "/sign-in/")] == [200, 200]
        assert student.get(link).status == 502
    log = (tmp_path / "nginx.log").read_text()
    assert "/api/assignments/hw" in log and link not in log


def test_a_database_written_by_0_2_0_opens_whole(tmp_path):
    course = shutil.copytree(FIXTURES / "0.2.0", tmp_path / "hw")
    with closing(sqlite3.connect(course / "server-data/database.sqlite3")) as database:
        database.executescript((course / "server-data/database.sql").read_text())
    with Server(course, roster=None) as server:
        teacher, partner = server.user("t1"), server.user("p2")
        assert teacher.points() == {"p1": "15", "p2": "15", "s1": "3.5", "s2": "0"}
        assert verdicts(partner.look(1)) == {"Formula": "OK", "Run": "OK", "Unseen": "OK"}
        tree = re.search(r'src="([^"]+trees[^"]+)"', partner.get("/attempts/1").text)[1]
        assert "<svg" in partner.get(tree).text
        assert 'data-line="7" class="failed"' in teacher.get("/attempts/3").text
        page = teacher.get(teacher.page_of("s1")).text
        assert "2031-03-01T12:00" in page and "Explained it well" in page
        teacher.act("/assignments/hw/close", undo="")
        assert partner.judged(REVERSED)["number"] == 2


def test_pages_take_no_more_queries_in_a_larger_class(tmp_path):
    course = assignment(tmp_path / "hw", CHECK + RUN + HIDDEN, 'leaderboard = "Run"')
    program = [sys.executable, "-m", "tests.web.large_class", course]
    with Server(course, roster=ROSTER.partition("s3,")[0]) as server:
        for code in (REVERSED, RIGHT):
            server.user("s1").judged(code)
    few = json.loads(subprocess.check_output(program, cwd=ROOT))
    with Server(course, roster=ROSTER):
        pass
    assert json.loads(subprocess.check_output(program, cwd=ROOT)) == few
