"""A real `judge serve` and a stand-in platform: in Chromium, and across kills."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

from tests import browser
from tests.course.kit import REVERSED, RIGHT, assignment
from tests.web.kit import Client, Server, query, until
from tests.web.lti.stand_in import HANG, SWALLOW, StandIn

CLASS_SIZE = int(os.environ.get("JUDGE_TEST_CLASS_SIZE", 8))
ONLY_A_TEACHER = "id,name,role\nt1,Teacher One,teacher\n"
expect.set_options(timeout=40_000)


def test_from_registration_to_a_grade_in_the_platform(tmp_path):
    times = 'opens = "2020-01-01"\ndue = "2031-02-01 12:00"\ntimezone = "Asia/Shanghai"'
    course = assignment(tmp_path / "hw", top=times)
    with (
        Server(course, roster=ONLY_A_TEACHER) as server,
        StandIn("moodle") as platform,
        browser.window() as teachers,
        browser.window() as students,
    ):
        platform.enrol("t1", "teacher")
        platform.enrol("s1", name=browser.INJECTION)
        site, moodle, student = teachers.new_page(), teachers.new_page(), students.new_page()
        frame = moodle.frame_locator("iframe")
        site.goto(server.access["t1"]["link"])
        site.goto(f"{server.url}/people")
        site.click("a[href='/lti']")
        moodle.goto(
            f"{platform.url}/admin?{urlencode({'address': site.inner_text('#invitation')})}"
        )
        frame.locator("button.primary").click()
        expect(moodle).to_have_title("org.imsglobal.lti.close")

        moodle.goto(f"{platform.url}/course?user=t1")
        expect(frame.locator(".card [role=alert]")).to_contain_text(f"{server.url}/lti")
        site.reload()
        site.click(".platform button.primary")
        site.click("#question button.primary")
        expect(site.locator(".platform .badge.good")).to_be_visible()
        moodle.reload()
        frame.locator("button.primary").click()
        until(lambda: moodle.wait_for_timeout(20) or platform.items)
        item = platform.items["hw"]
        assert (item["title"], item["total"]) == ("Gain", 10)
        assert item["submission"] == {"endDateTime": "2031-02-01T12:00:59+08:00"}
        assert item["available"] == {"startDateTime": "2020-01-01T00:00:00+08:00"}

        student.goto(f"{platform.url}/course?user=s1&item=hw")
        with students.expect_page() as opened:
            student.frame_locator("iframe").locator("#open").click()
        judge = opened.value
        expect(judge).to_have_url(f"{server.url}/assignments/hw")
        judge.click("#editor")
        judge.keyboard.press("Control+A")
        judge.keyboard.insert_text(RIGHT)
        judge.click("#send")
        expect(judge.locator("#result > header .points")).to_have_text("10 / 10")
        assert until(lambda: platform.grades("hw")) == {"s1": 10}

        site.reload()
        site.click(".platform .attempts a")
        expect(site.locator("#scores .badge.good")).to_have_count(1)
        assert not site.query_selector("[data-injected]")
    assert "Traceback" not in server.log


def launch(server, platform, id):
    """As a browser would. Give the last reply."""
    user, asked = Client(server.url), platform.login_request(id, "hw")
    sent_to = user.get(f"/lti/login?window=1&{urlencode(asked)}").headers["Location"]
    asked = dict(parse_qsl(urlsplit(sent_to).query))
    token = platform.signed(platform.claims(asked))
    reply = Client(server.url).post("/lti/launch", state=asked["state"], id_token=token)
    return user.get(reply.headers["Location"]) if reply.status == 303 else reply


def link(server, platform):
    teacher = server.user("t1")
    key = re.search("-----BEGIN.*KEY-----", teacher.get("/lti").text, re.S)[0]
    platform.add_tool(server.url, unescape(key))
    platform.enrol("t1", "teacher")
    platform.add_item("hw")
    teacher.act("/lti/platform", **platform.settings)
    assert launch(server, platform, "t1").status == 403
    teacher.act("/lti/course", course="1")
    return teacher


def test_every_grade_arrives_although_the_server_is_killed(tmp_path, database):
    """Everybody submits twice, and the second attempt counts. Half of them get worse."""
    ids = [f"s{number}" for number in range(CLASS_SIZE)]
    answers = {id: (REVERSED, RIGHT)[:: 1 if place % 2 else -1] for place, id in enumerate(ids)}
    right = {id: 10 if answers[id][1] == RIGHT else 2 for id in ids}
    course = assignment(tmp_path / "hw", top='counts = "last"')
    with Server(course, *database, roster=ONLY_A_TEACHER) as server, StandIn() as platform:
        teacher = link(server, platform)
        for id in ids:
            platform.enrol(id)
        with ThreadPoolExecutor(4) as threads:
            replies = threads.map(lambda id: launch(server, platform, id), ids[::2])
            assert {reply.status for reply in replies} == {302}
        teacher.act("/lti/roster", course="1")
        students = {id: Client(server.url, row["token"]) for id, row in server.access.items()}
        patience = 90 + CLASS_SIZE

        platform.fail("items", *[None] * (CLASS_SIZE // 3), 503, SWALLOW, HANG)
        attempts = {id: students[id].submit(answers[id][0]) for id in ids}
        until(lambda: not platform.mishaps["items"], patience)
        students[ids[-1]].wait(attempts[ids[-1]])  # Judging goes on while the platform hangs.
        server.kill_all()
        server.start()
        taken = len(platform.scores)
        for id in ids:
            students[id].submit(answers[id][1])
        until(lambda: len(platform.scores) > taken + CLASS_SIZE // 3, patience, 0.01)
        server.kill_all()
        server.start()

        unsent = "SELECT id FROM web_ltiscore WHERE state = 'waiting' OR review_at IS NOT NULL"
        until(lambda: not query(server, database, "SELECT id FROM web_task"), patience, 0.3)
        until(lambda: not query(server, database, unsent), patience, 0.3)
        assert platform.grades("hw") == right
        assert {each["userId"][2:]: each["scoreGiven"] for each in platform.scores} == right
    assert "Traceback" not in server.log


def test_a_course_without_a_platform_loads_none_of_this(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")  # Every process then logs its imports.

    def loaded():
        return set(re.findall(r"\| +(judge\.web\.lti|jwt|httpx)\b", server.log))

    with Server(assignment(tmp_path / "hw")) as server:
        teacher, student = server.user("t1"), server.user("s1")
        student.judged(RIGHT)
        for address in ("/people", "/assignments/hw/manage", "/assignments/hw/class"):
            assert teacher.get(address).status == 200
        statuses = [student.get(each).status for each in ("/lti", "/lti/jwks", "/lti/login")]
        assert (statuses, loaded()) == ([403, 404, 404], set())
        teacher.get("/lti")
        assert loaded() == {"judge.web.lti", "jwt", "httpx"}
        assert set(student.get("/lti/jwks").json["keys"][0]) == {
            "kty",
            "n",
            "e",
            "kid",
            "alg",
            "use",
        }
