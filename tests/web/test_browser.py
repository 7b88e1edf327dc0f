"""A student's and a teacher's work from end to end, in Chromium."""

import os
import re
from contextlib import contextmanager, nullcontext
from datetime import datetime, timedelta, timezone

import pytest
from playwright.sync_api import expect

from judge.messages import Message
from tests import browser
from tests.course.kit import CHECK, EXAMPLES, HIDDEN, REVERSED, RIGHT, RUN, assignment, write
from tests.web.https import documented_nginx, make_certificate
from tests.web.kit import ROSTER, Server, until

STARTER = "def calc_score(groups):\n    return 0.0  # Replace this.\n"
DIVIDES = (EXAMPLES / "divides-by-empty-group.py").read_text()
QUOTED = '"' + browser.INJECTION.replace('"', '""') + '"'
STICKING_OUT = """[...document.querySelectorAll('body *')]
    .filter(each => each.getBoundingClientRect().right > innerWidth)
    .map(each => each.outerHTML.slice(0, 80)).join(' | ')"""

expect.set_options(timeout=40_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    course = tmp_path_factory.mktemp("browser") / "course"
    top = 'starter = "start.py"\nattempts = 4\ncounts = "best"\nleaderboard = "Run"'
    for name in ("hw", "exam"):
        write(course / name, {"start.py": STARTER})
    assignment(course / "hw", CHECK + RUN, top)
    assignment(
        course / "exam", CHECK + RUN + HIDDEN, f'{top}\ndue = "2031-02-01 12:00"\ntimezone = "UTC"'
    )
    due = f"{datetime.now(timezone.utc) - timedelta(hours=1):%Y-%m-%d %H:%MZ}"
    assignment(course / "late", CHECK, f'due = "{due}"\nlate = {{ percent_per_day = 10 }}')
    with Server(course, roster=f"{ROSTER}x1,{QUOTED},{QUOTED},\n") as running:
        yield running
    assert "Traceback" not in running.log


@contextmanager
def tab(server, person, width=1300, **options):
    """No script may fail, break the content security policy, or fetch from elsewhere."""
    with browser.window(width, **options) as context:
        page, complaints, fetched = context.new_page(), [], []
        page.set_default_timeout(40_000)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: fetched.append(request.url))
        page.agrees, page.questions = True, []

        def answer(dialog):
            page.questions.append(dialog.message)
            dialog.accept() if page.agrees else dialog.dismiss()

        page.on("dialog", answer)
        page.goto(server.access[person]["link"] if person else server.url)
        yield page
    assert [each for each in complaints if "Failed to load resource" not in str(each)] == []
    assert [url for url in fetched if not url.startswith(server.url)] == []


def put_in_editor(page, code):
    page.click("#editor")
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(code)


def expect_in_editor(page, code):
    until(lambda: page.evaluate("ace.edit('editor').getValue()") == code, seconds=40)


def type_and_save(page, code):
    put_in_editor(page, code)
    page.focus("[name=lines]")  # Leaving the editor saves at once.
    expect_word(page, "#saved", "saved")


def press(page, button):
    """And wait until the page has dealt with it."""
    page.click(button)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def submit(page):
    press(page, "#send")


def come_back_to(page):
    """A browser without a screen never takes the focus from a tab."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def expect_verdict(page, verdict):
    expect(page.locator("#result")).to_have_attribute("data-verdict", verdict)


def expect_left(page, count):
    expect(page.locator("#left")).to_have_attribute("data-left", str(count))


def expect_said(page, where, id, **arguments):
    expect(page.locator(where)).to_contain_text(str(Message(id, **arguments)).replace("`", ""))


def expect_word(page, where, name):
    """One that the page gives its script."""
    word = page.get_attribute(f"[id$=words][data-{name}]", f"data-{name}")
    expect(page.locator(where)).to_contain_text(word.split("{name}")[-1])


def test_a_student_works_from_the_starter_to_full_points(server):
    with tab(server, "s1") as page:
        page.click("a[href='/assignments/hw']")
        result, editor = page.locator("#result"), page.locator("#editor")
        expect(page.locator("#handout")).to_contain_text("calc_score")
        expect_in_editor(page, STARTER)
        submit(page)
        expect_said(page, "#problem", "editor.only_starter")
        put_in_editor(page, DIVIDES)
        page.reload()
        expect_in_editor(page, DIVIDES)
        page.evaluate("window.notReloaded = true")

        page.dblclick("#send")
        expect_verdict(page, "RE")
        expect(result.locator(".failed")).to_have_text("p = group.count(1) / len(group)")
        expect(editor.locator(".failed-number")).to_have_text("7")
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        submit(page)
        expect_said(page, "#notice", "editor.repeated", number=1)

        put_in_editor(page, REVERSED)
        expect(editor.locator(".failed-number")).to_have_count(0)
        page.keyboard.press("Control+Enter")
        expect(page.locator("#trial .example")).to_have_count(5)
        expect_left(page, 3)
        submit(page)
        expect_verdict(page, "WA")
        expect(result.locator(".counterexample .wrong")).to_have_count(1)
        expect(result.locator(".counterexample .order .wrong")).to_be_visible()
        expect(page.locator("#announcer")).to_contain_text("2 / 10")
        press(page, "[name=example] >> visible=true")
        expect(page.locator("#trial .typed .got")).to_have_text("False")

        page.set_input_files("[type=file]", EXAMPLES / "student-04.ipynb")
        expect(editor).to_be_hidden()
        submit(page)
        submit(page)  # The draft must not follow the file.
        expect_said(page, "#notice", "editor.repeated", number=3)
        expect_verdict(page, "OK")
        expect(result.locator(".precision b")).to_have_text("100.00")
        page.locator(".tree img").evaluate("picture => picture.decode()")

        page.click("#chosen button")
        put_in_editor(page, "x = (")
        page.agrees = False
        submit(page)
        assert str(Message("editor.last_attempt")) in page.questions.pop()
        expect_left(page, 1)
        page.agrees = True
        submit(page)
        expect_verdict(page, "CE")
        expect_left(page, 0)
        expect(page.locator("#send")).to_be_disabled()
        expect(page.locator(".attempts .counts")).to_contain_text("#3")
        expect(page.locator("#grade .points")).to_have_text("10 / 10")
        assert page.evaluate("window.notReloaded")

        page.click(".tabs a[href$=leaderboard]")
        expect(page.locator("tr.mine")).to_contain_text("100.00")


def test_an_earlier_attempt_that_ends_later_reaches_the_page(server):
    slow = f"{RIGHT}\nimport time\ntime.sleep(2.5)\n"
    with tab(server, "s7", 320) as page:
        page.goto(f"{server.url}/assignments/hw")
        for code in (slow, DIVIDES):
            put_in_editor(page, code)
            submit(page)
        expect_verdict(page, "RE")
        expect(page.locator("#result h2")).to_be_in_viewport()
        page.click("#result summary >> nth=0")
        expect(page.locator("#grade .points")).to_have_text("10 / 10")
        expect(page.locator(".attempts .counts")).to_contain_text("#1")
        expect(page.locator("#result details").first).to_have_attribute("open", "")


def test_the_home_page_moves_on_when_the_server_would(server):
    """As it does when the first assignment opens."""
    with tab(server, "s1") as page:
        moved = {"Location": "/assignments/hw"}
        page.route(f"{server.url}/", lambda route: route.fulfill(status=302, headers=moved))
        come_back_to(page)
        expect(page.locator("#editor")).to_be_visible()


def test_a_page_that_outlives_the_due_time_asks_before_late_work(server):
    student, teacher = server.user("s8"), server.user("t1")
    extension = f"{teacher.page_of('s8', 'late')}/extension"
    teacher.act(extension, due="2031-01-01 12:00")
    with tab(server, "s8") as page:
        page.goto(f"{server.url}/assignments/late")
        put_in_editor(page, RIGHT)
        expect(page.locator("#cautions .banner")).to_have_count(0)
        teacher.act(extension, remove="")
        page.agrees = False
        submit(page)
        assert str(Message("editor.late_penalty", percent="10")) in page.questions.pop()
        expect(page.locator("#due .late")).to_be_visible()
        assert "/attempts/" not in student.get("/assignments/late").text
        page.agrees = True
        submit(page)
        expect(page.locator("#grade .points")).to_have_text("7.2 / 8")
        teacher.act("/assignments/late/close")
        come_back_to(page)
        page.set_viewport_size({"width": 320, "height": 600})
        page.evaluate("scrollTo(0, 0)")
        for part in ("#due .closed", ".top nav a[href='/']"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        expect(page.locator("#run")).to_be_disabled()


def test_the_draft_follows_the_student_and_newer_work_is_never_lost(server):
    address = f"{server.url}/assignments/hw"
    with tab(server, "s9") as laptop, tab(server, "s9", 360) as phone:
        for page in (laptop, phone):
            page.goto(address)
        type_and_save(laptop, "one = 1")
        come_back_to(phone)
        expect_in_editor(phone, "one = 1")

        # The laptop types on while it is offline, and is closed.
        laptop.route("**/draft", lambda route: route.abort())
        put_in_editor(laptop, "offline = 2")
        expect_word(laptop, "#saved", "saved-here")
        type_and_save(phone, "phone = 3")
        laptop.goto(f"{server.url}/account")
        laptop.unroute("**/draft")
        laptop.goto(address)
        expect(laptop.locator("#conflict pre")).to_have_text("phone = 3")
        expect_in_editor(laptop, "offline = 2")
        laptop.click("#keep-own")
        expect_word(laptop, "#saved", "saved")

        phone.route(address, lambda route: route.abort())  # So it has not heard of that.
        put_in_editor(phone, "stale = 4")
        phone.click("#use-other")
        expect_in_editor(phone, "offline = 2")
        phone.keyboard.press("Control+Z")
        expect_in_editor(phone, "stale = 4")


def test_opening_an_old_attempt_asks_before_it_replaces_the_draft(server):
    attempt = server.user("s10").judged(REVERSED)["id"]
    with tab(server, "s10") as page:
        page.goto(f"{server.url}/assignments/hw")
        type_and_save(page, "newer = 1")
        for page.agrees, code in ((False, "newer = 1"), (True, REVERSED)):
            page.goto(f"{server.url}/attempts/{attempt}")
            with page.expect_navigation() if page.agrees else nullcontext():
                page.click("#edit")
            page.goto(f"{server.url}/assignments/hw")
            expect_in_editor(page, code)


def test_two_students_at_one_computer_keep_their_work_apart(server):
    address = f"{server.url}/assignments/hw"
    with tab(server, "s11") as page:
        page.goto(address)
        other = page.context.new_page()
        other.goto(server.access["s12"]["link"])
        other.click("main form button")
        other.wait_for_url(f"{server.url}/")
        put_in_editor(page, RIGHT)
        submit(page)
        expect_said(page, "#problem", "editor.other_account", name="Student 12")
        expect_word(page, "#outdated", "other-account")
        page.goto(f"{server.url}/static/icon.svg")

        other.goto(address)
        expect_in_editor(other, STARTER)
        expect_left(other, 4)
        other.goto(f"{server.url}/sign-in")
        expect(other.locator("#signed-in")).to_contain_text("Student 12")
        other.click("#sign-out")
        expect(other.locator("#signed-in")).to_have_count(0)
        other.goto(server.access["s11"]["link"])
        other.goto(address)
        expect_in_editor(other, RIGHT)


def test_a_folder_or_a_file_that_was_saved_again_is_named_as_the_cause(server, tmp_path):
    (file := tmp_path / "answer.py").write_text(REVERSED)
    with tab(server, "s13") as page:
        page.goto(f"{server.url}/assignments/hw")
        browser_tools = page.context.new_cdp_session(page)

        def drop(path):
            box = page.locator("#answer > header").bounding_box()
            data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
            for step in ("dragEnter", "dragOver", "drop"):
                event = {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
                browser_tools.send("Input.dispatchDragEvent", event)

        drop(tmp_path)
        expect_word(page, "#problem", "folder")
        drop(file)
        press(page, "#run")
        expect(page.locator("#trial .example")).to_have_count(5)
        file.write_text(RIGHT)
        os.utime(file, (1, 1))
        submit(page)
        expect_word(page, "#problem", "file-changed")
        drop(file)
        press(page, "#run")
        expect(page.locator("#trial .example")).to_have_count(5)
        # Firefox reads all of a file that has grown, but sends only as many bytes as it once had.
        file.write_text(REVERSED)
        read = "text => { File.prototype.arrayBuffer = () => new Blob([text]).arrayBuffer() }"
        page.evaluate(read, RIGHT)
        submit(page)
        expect_verdict(page, "OK")
        expect_left(page, 3)


def test_verdicts_appear_test_by_test(server):
    slow_on_the_run = f"""{RIGHT}
import time
right = calc_score

def calc_score(groups):
    if groups == [[-1] * 3, [1] * 3] and SEEN[-1:] == [[[-1] * 2, [-1] + [1] * 3]]:
        time.sleep(4)
    SEEN.append(groups)
    return right(groups)

SEEN = []
"""
    with tab(server, "s2") as page:
        page.goto(f"{server.url}/assignments/hw")
        put_in_editor(page, slow_on_the_run)
        page.click("#send")
        expect(page.locator(".test[data-verdict=OK] + .test[data-verdict='']")).to_be_visible()
        expect_verdict(page, "OK")


def test_the_keyboard_alone_types_runs_and_submits(server):
    with tab(server, "s3") as page:
        page.goto(f"{server.url}/assignments/hw")
        page.focus("select[name=language]")
        for key in ("Tab", "Control+A", "x", "Tab", "Escape", "Tab"):
            page.keyboard.press(key)
        expect_in_editor(page, "x   ")
        expect(page.locator("[name=lines]")).to_be_focused()
        for key in ("Shift+Tab", "Tab", "1", "Enter"):  # Tab passes through an untouched editor.
            page.keyboard.press(key)
        expect(page.locator("#trial .typed")).to_contain_text("1")
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        expect_verdict(page, "CE")
        expect(page.locator("#result")).to_be_focused()


def test_it_works_without_javascript(server):
    with tab(server, "s4", java_script_enabled=False) as page:
        page.goto(f"{server.url}/assignments/hw")
        page.fill("#code", (EXAMPLES / "student-01.py").read_text())
        page.click("#run")
        expect(page.locator("#trial .sign.good")).to_have_count(5)
        page.click("#send")
        expect_verdict(page, "OK")


def test_a_teacher_reviews_adjusts_releases_and_downloads(server):
    server.user("s5").judged(REVERSED, "exam")
    server.user("s6").judged(RIGHT, "exam")
    with tab(server, "t1") as page:
        page.click("a[href='/assignments/exam/class']")
        page.click(".troubles a:has-text('Student 5')")
        page.click("#students >> text=Student 5")
        page.fill("[name=points]", "+1.5")
        page.fill("[name=reason]", "Explained it well")
        page.click("form[action$=override] .primary")
        expect(page.locator("#facts")).to_contain_text("3.5 / 15")
        page.click(".attempts a")
        expect(page.locator("#files")).to_contain_text("def calc_score")

        page.click(".tabs a[href$=manage]")
        page.click("#closing button")
        expect(page.locator("#unfinished")).to_be_empty()
        page.click("#releasing button")
        page.click("#question button")
        path = server.course / "exam" / "assignment.toml"
        path.write_text(path.read_text().replace("reversed_sign = 2", "reversed_sign = 3"))
        page.click("#rejudging button")
        expect(page.locator("#moved tbody td").first).to_have_text("1")
        expect(page.locator("#unfinished")).to_be_empty()
        with page.expect_download() as download:
            page.click("text=grades.csv")
        assert "Student 6,15,15,OK" in download.value.path().read_text()

        page.click("#moved tbody a")
        expect(page.locator("tbody")).to_contain_text("3.54.5")

        page.click(".top a[href='/people']")
        sheet = {"name": "pairs.csv", "mimeType": "text/csv", "buffer": b"id,group\ns5,X\ns6,X\n"}
        page.set_input_files("[name=file]", sheet)
        page.click("[name=roster]")
        for choice in page.locator("#question [value=no]").all():
            choice.check()
        page.click("#question button")
        expect(page.locator("tr", has_text="Student 5")).to_contain_text("s5 · X")
        page.click("form[action$=class-code] button")
        code = page.inner_text(".code")
    with tab(server, None, 360) as page:
        for name, text in (("code", code), ("id", "n1"), ("name", "Newcomer")):
            page.fill(f"[name={name}]", text)
        page.dblclick("main .primary")
        expect(page.locator(".secret").first).to_have_value(re.compile("/sign-in/"))
        assert page.locator(".secret").last.input_value() == server.access["n1"]["token"]


def test_joining_submitting_and_signing_in_behind_the_documented_nginx(tmp_path):
    make_certificate(tmp_path)
    with (
        documented_nginx(tmp_path) as (_, options),
        Server(assignment(tmp_path / "hw", CHECK), *options, roster=None) as server,
        tab(server, None, ignore_https_errors=True) as page,
    ):
        code = re.search(r"class code (\S+)", server.printed)[1]
        for name, text in (("code", code), ("id", "n1"), ("name", "Newcomer")):
            page.fill(f"[name={name}]", text)
        page.keyboard.press("Enter")
        page.click("a.brand:visible:has(+ nav)")
        put_in_editor(page, RIGHT)
        submit(page)
        expect(page.locator("#result.good .points").first).to_have_text("8 / 8")

        page.goto(server.access["teacher"]["link"])  # It asks first, on a page at that address.
        page.click("main form button")
        page.click("a[href='/assignments/hw/class']")
        expect(page.locator("#students")).to_contain_text("Newcomer")
        page.goto(f"{server.url}/account")
        page.click("#sign-out")
        expect(page).to_have_url(f"{server.url}/sign-in")
        page.goto(server.access["n1"]["link"])
        expect(page.locator("#result.good")).to_be_visible()
    logs = (tmp_path / "nginx.log").read_text() + server.log
    assert "/static/site.css" in logs
    for row in server.access.values():
        assert row["link"].rpartition("/")[2] not in logs and row["token"] not in logs


def test_on_every_page_users_text_stays_text_and_fits_a_phone(server):
    teacher, text = server.user("t1"), browser.INJECTION
    code = (
        f"def calc_score(groups):\n    print({text!r})\n    raise ValueError({f'`{text}`' * 3!r})"
    )
    attempt = server.user("x1").judged(code, name="<img data-injected src=x>.py")["id"]
    teacher.act(f"{teacher.page_of('x1')}/override", points="1", reason=text)
    own = ["/assignments/hw", f"/attempts/{attempt}", "/account"]
    for_staff = ["/assignments/hw/class", teacher.page_of("x1"), own[1], "/people?q=<img"]
    others = ["/", "/assignments/hw/leaderboard", "/assignments/hw/manage", "/queue", "/nowhere"]
    others += ["/new", "/term", "/assignments/hw/edit", "/assignments/hw/edit/files"]
    for person, addresses in (("x1", own), ("t1", for_staff + others)):
        with tab(server, person, 320, dark=True) as page:
            for address in addresses:
                page.goto(server.url + address)
                assert page.locator("[data-injected]").count() == 0, address
                assert address in others or text in page.inner_text("main"), address
                width = page.evaluate("document.documentElement.scrollWidth")
                assert width == 320, (address, page.evaluate(STICKING_OUT))
    with tab(server, "t1", 700) as page:
        page.goto(f"{server.url}/assignments/hw/class?q=x1")
        assert page.locator("#students time").evaluate("time => time.getClientRects().length") == 1
