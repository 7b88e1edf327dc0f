"""Nobody gets in where they do not belong."""

import json
import re
import stat
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.course.kit import CHECK, HIDDEN, RIGHT, RUN, assignment
from tests.web.kit import Client, Server

# Who may use each route, written apart from the views. A new route fails until it is listed.
ANYBODY = {"welcome", "welcome-with-slash", "sign-in", "join", "language"}
PLATFORMS = {"lti-keys", "lti-register", "lti-login", "lti-launch", "lti-choose", "lti-enter"}
"""These take no notice of a session. tests/web/lti has what they refuse."""
MEMBERS = {
    *("home", "account", "replace-own-access", "sign-out"),
    *("assignment", "submit", "leaderboard", "handout-file", "api-submit"),
    *("run", "draft"),
}
OWNERS = {"attempt", "progress", "tree", "file", "api-submission"}
OWNERS_WHO_POST = {"open-in-editor"}
AUTHORS = {"trial"}
STAFF = {
    "class",
    "student",
    "extension",
    "override",
    "history",
    "history-entry",
    "retry",
    "cancel",
    "queue",
}
TEACHERS = {
    *("manage", "close", "release", "rejudge", "grades", "gradebook", "filled-gradebook"),
    *("regroup", "history-seen", "person", "edit-person", "merge-people", "delete-person"),
    *("hand-ins", "people", "add-people", "class-code", "access-file", "access"),
    *("new-assignment", "make-assignment", "edit", "edit-text", "edit-files", "preview"),
    *("edited-file", "review", "publish", "settle-edits", "term", "term-archive", "end-term"),
    *("lti", "lti-platform", "lti-course", "lti-roster", "lti-activity", "lti-grades"),
}
_LIST_ROUTES = """
import json, pathlib
from judge.web import settings
settings.configure(pathlib.Path("unused"))
from judge.web.urls import urlpatterns
print(json.dumps({route.name: "/" + str(route.pattern) for route in urlpatterns}))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("access") / "hw"
    with Server(assignment(folder, CHECK + RUN + HIDDEN, 'leaderboard = "Run"')) as running:
        yield running
    assert "Traceback" not in running.log


@pytest.fixture(scope="module")
def routes(server):
    """The whole table of addresses, filled in with what belongs to p1."""
    owner = server.user("p1")
    attempt = owner.judged(RIGHT)["id"]
    page = owner.get(f"/attempts/{attempt}").text
    assert owner.post("/assignments/hw/run", code=RIGHT).headers["Location"].endswith(f"={attempt}")
    values = {
        "name": "hw",
        "entry": 1,
        "place": "assignment.toml",
        "activity": 1,
        "pk": attempt,
        "key": re.search(r"/trees/(\w+)", page)[1],
        "upload": re.search(r"/files/(\d+)", page)[1],
        "person": server.user("t1").page_of("p1").rpartition("/")[2],
        "secret": "wrong",
        "path": "starter.py",
    }
    table = json.loads(subprocess.check_output([sys.executable, "-c", _LIST_ROUTES]))
    return {
        name: re.sub(r"<(\w+:)?(\w+)>", lambda part: str(values[part[2]]), pattern)
        for name, pattern in table.items()
    }


def statuses(client, address):
    return {client.get(address).status, client.post(address).status}


def test_every_route_has_a_stated_audience(routes):
    members = MEMBERS | OWNERS | OWNERS_WHO_POST | AUTHORS
    assert set(routes) == ANYBODY | PLATFORMS | members | STAFF | TEACHERS


def test_a_stranger_reaches_only_the_way_in(server, routes):
    stranger = server.user()
    for name in routes.keys() - ANYBODY - PLATFORMS:
        assert stranger.post(routes[name]).status in (401, 403), name
        reply = stranger.get(routes[name])
        assert reply.status == 401 or reply.headers["Location"] == "/sign-in", name


def test_a_student_reaches_only_their_own_and_their_groups_work(server, routes):
    owner, partner, other = map(server.user, ("p1", "p2", "s1"))
    for name in OWNERS:
        assert (owner.get(routes[name]).status, partner.get(routes[name]).status) == (200, 200), (
            name
        )
        assert statuses(other, routes[name]) == {404, 405}, name
    for name in OWNERS_WHO_POST:
        assert (statuses(partner, routes[name]), statuses(other, routes[name])) == (
            {302, 405},
            {404, 405},
        )
    for name in AUTHORS:
        assert owner.get(routes[name]).status in (200, 204)
        assert statuses(partner, routes[name]) == statuses(other, routes[name]) == {404, 405}
    for name in STAFF | TEACHERS:
        assert statuses(owner, routes[name]) == {403}, name
    for name in MEMBERS:
        assert "Pair" not in other.get(routes[name]).text, name


def test_an_assistant_reviews_but_does_not_run_the_course(server, routes):
    assistant = server.user("a1")
    for name in TEACHERS:
        assert statuses(assistant, routes[name]) == {403}, name
    for name in OWNERS | {"class", "student", "queue"}:
        assert assistant.get(routes[name]).status == 200, name


def test_anothers_file_cannot_be_had_through_ones_own_attempt(server, routes):
    other = server.user("s2")
    own = other.judged("def calc_score(g): return 0")["id"]
    for name in ("file", "tree"):
        assert other.get(re.sub(r"attempts/\d+", f"attempts/{own}", routes[name])).status == 404


def test_no_form_can_be_sent_from_another_site(server, routes):
    teacher = server.user("t1")
    teacher.get("/people")
    cookies = "; ".join(f"{name}={value}" for name, value in teacher.cookies.items())
    foreign = {"Origin": "https://elsewhere.invalid", "X-CSRFToken": teacher.cookies["csrftoken"]}
    teacher.token = ""
    for name in routes.keys() - PLATFORMS:
        for headers in ({}, foreign):
            reply = teacher.request("POST", routes[name], b"", headers | {"Cookie": cookies})
            assert reply.status == (401 if name.startswith("api") else 403), name


def test_every_answer_has_a_strict_content_security_policy(server, routes):
    teacher = server.user("t1")
    for name, address in routes.items():
        policy = teacher.get(address).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'"), name
        assert "unsafe" not in policy, name
    assert teacher.get(routes["file"]).headers["Content-Disposition"].startswith("attachment")
    assert teacher.get("/", Host="elsewhere.invalid").status == 400


def test_anothers_link_does_not_switch_accounts_unasked(server):
    student, link = server.user("s3"), urlsplit(server.access["s4"]["link"]).path
    assert "Student 4" in student.get(link).words
    assert "Student 3" in student.get("/account").words
    student.post(link)
    assert "Student 4" in student.get("/account").words


def test_a_replaced_or_withdrawn_link_ends_its_token_and_sessions(server):
    teacher, before = server.user("t1"), server.user("s5")
    old, number = server.access["s5"], teacher.page_of("s5").rpartition("/")[2]
    shown = teacher.post(f"/people/{number}/access").text
    assert server.access["s5"]["link"] in shown
    assert (before.get("/account").status, before.send(RIGHT).status) == (302, 401)
    assert server.user().get(urlsplit(old["link"]).path).status == 404
    after = server.user("s5")
    assert after.get("/account").status == 200
    teacher.act(f"/people/{number}/access", withdraw="")
    assert (after.get("/account").status, after.send(RIGHT).status) == (302, 401)
    assert "s5" not in server.access


def test_signing_out_ends_that_session_on_the_server(server):
    laptop, phone, thief = server.user("s8"), server.user("s8"), server.user()
    thief.cookies = dict(laptop.cookies)
    assert thief.get("/account").status == 200
    laptop.post("/sign-out")
    assert [each.get("/account").status for each in (laptop, thief, phone)] == [302, 302, 200]


def test_links_outlive_a_spreadsheets_saving_of_the_access_file(server):
    before, path = server.access, server.data / "access.csv"
    path.write_text(path.read_text().replace(",", ";x;"), encoding="utf-16")
    teacher = Client(server.url)
    teacher.get(urlsplit(before["t1"]["link"]).path)
    teacher.post("/people/add", id="n1", name="New", role="student")
    assert server.access == before | {"n1": server.access["n1"]}


def test_guesses_are_limited_without_locking_the_class_out(server):
    replies = [Client(server.url, f"guess{n}").get("/api/submissions/1") for n in range(25)]
    assert replies[-1].status == 429
    assert server.user().get("/sign-in/guess").status == 429
    assert server.user("s6").send(RIGHT).status == 201


def test_links_and_tokens_are_only_in_the_access_file(server):
    row = server.access["s7"]
    link = urlsplit(row["link"]).path
    server.user("s7").judged(RIGHT)
    server.user().get(link, Host="elsewhere.invalid")  # This is logged.
    assert stat.S_IMODE(server.data.stat().st_mode) == 0o700
    files = [path for path in server.data.rglob("*") if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}
    stored = b"".join(path.read_bytes() for path in files if not path.match("*access.csv"))
    for secret in (row["token"], link.rpartition("/")[2]):
        assert secret.encode() not in stored
        assert secret not in server.log


def test_without_a_roster_students_join_by_the_class_code(tmp_path):
    with Server(assignment(tmp_path / "hw"), roster=None) as server:
        code, student = re.search(r"class code (\S+)", server.printed)[1], server.user()
        assert server.access["teacher"]["link"] in server.printed
        page = student.post("/join", code=f" {code.lower()}", id="2021", name="张三")
        assert server.access["2021"]["link"] in page.text
        student.token = server.access["2021"]["token"]
        assert student.judged(RIGHT)["points"] == 10
        assert student.get("/people").status == 403
        for taken in ("2021", "TEACHER"):
            assert server.user().post("/join", code=code, id=taken, name="Else").status == 409

        guesses = [server.user().post("/join", code=f"A{n}", id="1", name="N") for n in range(21)]
        assert [reply.status for reply in guesses] == [403] * 20 + [429]
        assert server.user().post("/join", code=code, id="1", name="N").status == 200
        assert code.encode() not in (server.data / "database.sqlite3").read_bytes()
