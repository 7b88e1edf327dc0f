"""Submitting, through the API and `judge submit`."""

import io
import json
import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.messages import Message
from tests.course.kit import CHECK, EXAMPLES, REVERSED, RIGHT, RUN, assignment
from tests.support import SUBMISSIONS, judge
from tests.web.kit import Client, Server, edited, verdicts

HEART = RUN.replace("small.csv", "heart").replace("folds = 2\n", "")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    course = tmp_path_factory.mktemp("api") / "course"
    assignment(course / "hw")
    assignment(course / "heart", CHECK + HEART)
    assignment(course / "three", top="attempts = 3")
    assignment(course / "over", top='due = "2020-03-01 23:59"\ntimezone = "Asia/Shanghai"')
    with Server(course, "--workers", 2) as running:
        yield running
    assert "Traceback" not in running.log


def test_information_gain_earns_the_originals_precision(server):
    student = server.user("s1")
    reply = student.send((SUBMISSIONS / "info_gain.py").read_text(), "heart")
    assert (reply.status, reply.json["state"]) == (201, "queued")
    record = student.wait(reply.json["id"])
    assert (record["points"], record["max_points"]) == (10, 10)
    assert verdicts(record) == {"Formula": "OK", "Run": "OK"}
    assert record["tests"][1]["precision"] == 72.07


def test_a_mistake_earns_its_partial_credit_and_hint(server):
    record = server.user("s1").judged(REVERSED)
    assert (record["verdict"], record["points"]) == (verdicts(record)["Run"], 2)
    assert verdicts(record)["Formula"] == "WA"
    hint = Message.from_plain(record["tests"][0]["messages"]["fault"]["hint"])
    assert hint.id == "mistakes.reversed_sign" and str(hint) in record["tests"][0]["details"]


def test_notebooks_zips_helpers_and_other_files_are_read_as_in_grading(server):
    student, packed = server.user("s2"), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("hw/answer.py", RIGHT)
    several = [("main.py", "from 助手 import calc_score\n"), ("助手.py", RIGHT), ("x.py", REVERSED)]
    assert student.judged(packed.getvalue(), name="hw.zip")["points"] == 10
    assert (
        student.judged((EXAMPLES / "student-04.ipynb").read_bytes(), name="a.ipynb")["points"] == 10
    )
    assert (
        student.wait(student.post("/api/assignments/hw/submissions", several).json["id"])["points"]
        == 10
    )


def test_any_text_that_a_submission_prints_or_raises_is_recorded(server):
    student = server.user("s2")
    code = "def calc_score(g):\n    print('\\0\\x1b[2J')\n    raise ValueError('\\0\\ud800 张')\n"
    record = student.judged(code)
    assert record["verdict"] == "RE"
    assert "张" in student.get(f"/attempts/{record['id']}").words


def test_requests_cannot_race_past_the_limit_of_attempts(server):
    pair = [server.user(f"p{1 + n % 2}") for n in range(12)]
    with ThreadPoolExecutor(len(pair)) as pool:
        replies = list(pool.map(lambda member: member.send(edited(RIGHT), "three"), pair))
    assert sorted(reply.status for reply in replies) == [201] * 3 + [403] * 9
    assert sorted(r.json["number"] for r in replies if r.status == 201) == [1, 2, 3]
    assert {r.json["error"] for r in replies if r.status == 403} == {
        str(Message("site.no_attempts_left", count=3))
    }


def test_refusals_name_their_cause(server):
    student, address = server.user("s3"), "/api/assignments/hw/submissions"
    refusals = [
        (student.send(RIGHT, "over"), 403, "2020-03-01 23:59 (UTC+08:00)"),
        (student.send(RIGHT, "thre"), 404, Message("text.did_you_mean", name="three")),
        (student.send(RIGHT, "%00"), 404, Message("site.not_found")),
        (student.post(address, code=RIGHT), 400, Message("site.no_file_field")),
        (student.post(address, [("a.py", RIGHT)] * 2), 400, Message("site.same_name")),
        (
            student.post(address, [(f"{n}.py", "1") for n in range(51)]),
            400,
            Message("site.malformed", most=50),
        ),
        (student.send(b"#" * (17 << 20)), 413, Message("site.too_large", mib=16)),
        (student.request("POST", address, iter([b"x"])), 411, Message("site.no_length")),
        (student.get(address), 405, Message("site.wrong_method", method="POST")),
        (student.get(f"/api/submissions/{10**30}"), 404, Message("site.not_found")),
        (Client(server.url).send(RIGHT), 401, Message("site.no_token")),
    ]
    for reply, status, words in refusals:
        assert (reply.status, str(words) in reply.json["error"]) == (status, True), reply.text
    assert "/attempts/" not in student.get("/assignments/hw").text


def test_the_rate_of_submissions_is_limited_for_that_student_alone(server):
    student = server.user("s4")
    replies = [student.send(edited("x = (")) for _ in range(61)]
    assert [reply.status for reply in replies] == [201] * 60 + [429]
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 61
    assert server.user("s5").send("x = (").status == 201


def submit(server, token, *arguments, assignment="hw"):
    options = "--server", server.url, "--assignment", assignment
    return judge("submit", *arguments, *options, env=os.environ | {"JUDGE_TOKEN": token})


def test_judge_submit_prints_the_feedback(server, tmp_path):
    token = server.access["s6"]["token"]
    shutil.copy(EXAMPLES / "student-02.py", right := tmp_path / '作业 "1".py')
    done = submit(server, token, right)
    assert done.returncode == 0
    assert "Formula" in done.stdout
    assert right.name in done.stdout
    done = submit(server, token, EXAMPLES / "reversed-sign.py", "--json")
    assert (done.returncode, json.loads(done.stdout)["points"]) == (1, 2)


def test_judge_submit_asks_before_the_last_attempt_and_sends_nothing_twice(server):
    student, file = server.user("s7"), EXAMPLES / "student-02.py"
    for _ in range(2):
        student.submit(edited("x = ("), "three")
    done = submit(server, student.token, file, assignment="three")
    assert done.returncode == 2
    for said in ("editor.last_attempt", "submit.add_yes"):
        assert str(Message(said)) in " ".join(done.stderr.split())
    for options, is_repeated in ((["--yes"], False), ([], True)):
        done = submit(server, student.token, file, "--json", *options, assignment="three")
        assert (done.returncode, json.loads(done.stdout)["number"]) == (0, 3)
        assert (str(Message("editor.repeated", number=3)) in done.stderr) == is_repeated


def test_judge_submit_says_what_is_wrong_with_its_token_or_server(server):
    file = EXAMPLES / "student-02.py"
    for token, said in (("", "submit.no_token"), ("abc", "site.unknown_token")):
        done = submit(server, token, file)
        assert (done.returncode, str(Message(said)) in done.stderr) == (2, True)
    options = "--server", "http://judge.invalid", "--assignment", "hw"
    done = judge("submit", file, *options, env=os.environ | {"JUDGE_TOKEN": "abc"})
    assert done.returncode == 2
    assert str(Message("submit.needs_https", url="http://judge.invalid")) in done.stderr
