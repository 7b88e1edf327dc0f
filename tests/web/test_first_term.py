"""A teacher's whole term on a real server that starts on an empty folder."""

from playwright.sync_api import expect

from tests.course.kit import RIGHT
from tests.support import judge
from tests.web.kit import Server, query
from tests.web.test_browser import tab

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
ROSTER = "id,name,role\nt1,Teacher One,teacher\nzq1,Zqone,\n"


def test_from_an_empty_folder_to_the_archive_and_back(tmp_path, database, monkeypatch):
    if not database:
        monkeypatch.delenv("JUDGE_TEST_CACHE")  # One whole term has the very command of a teacher.
    for name in ("course", "again"):
        (tmp_path / name).mkdir()
    archive = tmp_path / "term.zip"
    with (
        Server(tmp_path / "course", "--workers", "1", *database, roster=ROSTER) as server,
        tab(server, "t1", timezone_id="Asia/Shanghai") as page,
    ):
        page.click("a[href='/new']")
        page.check("[value=entropy]")
        page.uncheck("[value=info_gain]")
        page.click("main .primary")
        page.fill("[name=due]", "2099-03-01T23:59")
        page.click(".tabs a[href$='handout.md']")  # A tab saves on its way.
        page.fill("#text", "Find $x^2$.\n\n<!-- rules -->\n")
        expect(page.locator("#preview .katex")).to_have_count(1)
        picture = {"name": "a tree.svg", "mimeType": "image/svg+xml", "buffer": PICTURE}
        page.set_input_files("[name=file]", picture)
        page.click("main .primary")
        page.click("form[action$=publish] .primary")
        page.wait_for_url(f"{server.url}/")
        assert "Asia/Shanghai" in (server.course / "hw1" / "assignment.toml").read_text()

        student = server.user("zq1")
        assert "a%20tree.svg" in student.get("/assignments/hw1").text
        student.judged(RIGHT, "hw1")
        page.click("a[href='/term']")
        with page.expect_download() as download:
            page.click("main .primary")
        download.value.save_as(archive)
        page.check("[name=has_archive]")
        page.click(".danger")
        page.click("#question .primary")
        page.wait_for_url(f"{server.url}/")
        assert not page.questions
        files = [path for path in server.data.rglob("*") if path.is_file()]
        assert not [path for path in files if b"zq1" in path.read_bytes()]
        assert not query(server, database, "SELECT id FROM web_attempt")
    assert "Traceback" not in server.log

    assert judge("restore", tmp_path / "again", archive).returncode == 0
    with Server(tmp_path / "again", "--workers", "0", roster=None) as again:
        teacher = again.user("t1")
        assert "Zqone" in teacher.get("/assignments/hw1/grades.csv").text
