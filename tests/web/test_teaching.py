"""A teacher's term: time, hidden tests, overrides, rejudges and downloads."""

import csv
import re
from datetime import datetime, timedelta, timezone

import pytest

from judge.messages import Message
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, RUN, ZERO, assignment
from tests.support import judge
from tests.web.kit import Server, until, verdicts

SAYS_ROWS = f"""{RIGHT}
right = calc_score

def calc_score(groups):
    if sum(map(len, groups)) == 14:
        print("SAW", "FOURTEEN")
    return right(groups)
"""
"""Of the datasets, only the hidden one has 14 training rows."""


def from_now(**span):
    return f"{datetime.now(timezone.utc) + timedelta(**span):%Y-%m-%d %H:%M:%S}"


def due(**span):
    return f'due = "{from_now(**span)}"\ntimezone = "UTC"\n'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    course = tmp_path_factory.mktemp("teaching") / "course"
    late = due(hours=-30) + 'late = { percent_per_day = 10, days = 3 }\ncounts = "best"'
    assignment(course / "hidden", CHECK + RUN + HIDDEN, 'counts = "best"')
    assignment(course / "late", CHECK + RUN + HIDDEN, late)
    assignment(course / "over", CHECK + RUN + HIDDEN, due(hours=-1))
    assignment(course / "changing")
    assignment(course / "contest", CHECK + RUN + HIDDEN, 'leaderboard = ["Run", "Unseen"]')
    with Server(course) as running:
        yield running
    assert "Traceback" not in running.log


def test_hidden_tests_run_on_the_counting_attempt_and_stay_hidden_until_release(server):
    teacher, student = server.user("t1"), server.user("s1")
    best, worse = (student.judged(code, "hidden")["id"] for code in (SAYS_ROWS, ZERO))

    def seen_by_student():
        pages = [f"/api/submissions/{best}", f"/attempts/{best}", f"/attempts/{best}/progress"]
        texts = [student.get(page).text for page in (*pages, "/assignments/hidden", "/")]
        return re.sub(r"(?s)<time.*?</time>|value=\S+", "", " ".join(texts))

    assert verdicts(teacher.look(best))["Unseen"] is None
    assert teacher.points("hidden") == {"s1": ""}
    teacher.act("/assignments/hidden/close")
    before = seen_by_student()
    until(lambda: teacher.points("hidden") == {"s1": "15"})
    teacher.act(f"{teacher.page_of('s1', 'hidden')}/override", points="-1", reason="Unseen is 5")
    assert seen_by_student() == before
    assert verdicts(student.look(best)) == {"Formula": "OK", "Run": "OK"}
    assert "Unseen" not in verdicts(teacher.look(worse))
    assert student.send(RIGHT, "hidden").status == 403

    teacher.act("/assignments/hidden/release")
    record = student.look(best)
    assert (record["points"], record["max_points"], verdicts(record)["Unseen"]) == (15, 15, "OK")
    assert re.search("14 / 15 .*-1: Unseen is 5", student.get("/assignments/hidden").words)
    unseen = teacher.get(f"/attempts/{best}").text.partition("<h3>Unseen")[2]
    assert "SAW FOURTEEN" in unseen
    assert record["tests"][2]["details"] == ""
    assert "987654" in unseen and "987654" not in seen_by_student()
    assert student.get(re.search(r'src="([^"]+\.svg)"', unseen)[1]).status == 404

    teacher.act("/assignments/hidden/close", undo="")
    assert "Unseen" not in verdicts(student.look(best))


def test_an_extension_lets_a_group_in_and_its_end_starts_their_hidden_tests(server):
    teacher, partner = server.user("t1"), server.user("p2")
    address = f"{teacher.page_of('p1', 'over')}/extension"
    teacher.act("/assignments/over/release")
    assert partner.send(RIGHT, "over").status == 403
    assert teacher.post(address, due="soon").status == 400
    teacher.act(address, due=from_now(hours=1))
    attempt = partner.judged(RIGHT, "over")["id"]
    assert verdicts(teacher.look(attempt))["Unseen"] is None
    teacher.act(address, due=from_now(seconds=3))
    until(lambda: verdicts(partner.look(attempt)).get("Unseen") == "OK")
    assert teacher.points("over") == {"p1": "15", "p2": "15"}


def test_judge_grade_gives_the_same_marks_for_the_download(server, tmp_path):
    teacher, assistant = server.user("t1"), server.user("a1")
    assistant.act(f"{teacher.page_of('s2', 'late')}/extension", due=from_now(hours=-3))
    handed_in = {"s1": [RIGHT, ZERO], "s2": [RIGHT], "s3": [REVERSED], "p1": [ZERO], "p2": [RIGHT]}
    for person, codes in (handed_in | {"t1": [RIGHT]}).items():
        for code in codes:
            server.user(person).judged(code, "late")
    for person, points in (("s3", "+2"), ("s4", "7.5")):
        assistant.act(f"{teacher.page_of(person, 'late')}/override", points=points, reason="=Why")
    teacher.act("/assignments/late/close")

    # Two days late costs 20%, and one day 10%.
    expected = {"s1": "12", "s2": "13.5", "s3": "3.6", "p1": "12", "p2": "12"}
    until(lambda: teacher.points("late") == expected)
    (download := tmp_path / "hand-ins.zip").write_bytes(
        teacher.get("/assignments/late/hand-ins.zip").body
    )
    done = judge("grade", server.course / "late", download, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        graded = {row["id"]: row["points"] for row in csv.DictReader(file)}
    assert graded == {key: row["points"] for key, row in teacher.grades("late").items()}
    assert graded["s4"] == "7.5"

    canvas = "Student,ID,SIS User ID,SIS Login ID,Section\nPoints Possible,,,,\n"
    canvas += "Student 1,101,s1,s1,A\nPair Two,102,p2,p2,A\n"
    page = teacher.post("/assignments/late/gradebook", [("canvas.csv", canvas)]).words
    assert "Student 2" in page
    filled = teacher.get("/assignments/late/gradebook.csv").text
    assert re.findall(r"(10\d),.*,(\d+)\s", filled) == [("101", "12"), ("102", "12")]
    wrong = teacher.act("/assignments/late/gradebook", [("notes.csv", "a,b\n1,2\n")])
    assert str(Message("gradebook.unknown_kind", file="notes.csv"))[:40] in wrong.words


def test_a_change_waits_for_the_rejudge_which_says_whose_grade_moved(server):
    teacher, path = server.user("t1"), server.course / "changing" / "assignment.toml"
    for person, code in (("s1", RIGHT), ("s2", REVERSED), ("s3", RIGHT)):
        server.user(person).judged(code, "changing")
    teacher.act(f"{teacher.page_of('s3', 'changing')}/override", points="10", reason="Seen")
    original = path.read_text()

    path.write_text(original + "[[")
    assert re.search(
        "banner warn.*changing/manage", teacher.get("/assignments/changing/class").text
    )
    assert str(Message("changes.nothing")) in teacher.act("/assignments/changing/rejudge").words
    assert server.user("s1").judged(RIGHT, "changing")["points"] == 10

    path.write_text(original + RUN.replace('"Run"', '"More"').replace("folds = 2", "folds = 3"))
    teacher.act("/assignments/changing/rejudge")
    page = until(
        lambda: "data-refresh" not in (w := teacher.get("/assignments/changing/manage").text) and w
    )
    page = teacher.get(re.search(r"/history/\d+", page)[0]).words
    assert f"{Message('moves.test_counted', test='More', after='2')} 10 12" in page
    assert "Student 2" not in page
    # 10 of 10 must not turn into 10 of 12.
    assert teacher.points("changing") == {"s1": "12", "s2": "2", "s3": ""}


def test_the_class_page_says_who_is_stuck_on_which_mistake(server):
    assignment(server.course / "added")
    teacher = server.user("t1")
    assert server.user("s1").send(RIGHT, "added").status == 404
    assert "/assignments/added/rejudge" in teacher.get("/").text
    teacher.act("/assignments/added/rejudge")
    for person, codes in {"s1": [REVERSED], "s2": [REVERSED], "s3": [REVERSED, RIGHT]}.items():
        for code in codes:
            server.user(person).judged(code, "added")
    page = teacher.get("/assignments/added/class")
    title = re.escape(str(Message("mistakes.reversed_sign_title")))
    assert re.search(rf"{title} Student 1 \(s1\) \w+ Student 2 \(s2\) 2 ", page.words, re.I)
    assert re.findall(r"(\d+) / 22", page.words) == ["3", "1"]
    stuck = teacher.get("/assignments/added/class?show=stuck").text
    assert re.findall(r">(Student \d+)</a>", stuck) == ["Student 1", "Student 2"]


def test_the_leaderboard_shows_students_only_pseudonyms_and_public_runs(server):
    teacher, student, address = (
        server.user("t1"),
        server.user("s1"),
        "/assignments/contest/leaderboard",
    )
    student.judged(RIGHT, "contest")
    server.user("s2").judged(RIGHT, "contest")
    server.user("s3").judged("x = (", "contest")
    teacher.act("/assignments/contest/close")
    until(lambda: "Student 2" in teacher.get(f"{address}?show=final").words)
    page = student.get(f"{address}?show=final").words
    pseudonym = re.search(r"\w+ \w+ [0-9a-f]{6}\b", page)[0]
    own_row = rf'class="mine">\s*<td>1</td>\s*<th scope="row">{pseudonym}\s'
    assert re.search(own_row, student.get(address).text) and "100.00" in page
    assert "info_gain" in page and "?show=final" not in student.get(address).text
    assert "Student 2" not in page and "Unseen" not in page
    assert 'class="mine"' not in server.user("s3").get(address).text
    teacher.act("/assignments/contest/release")
    assert 'href="?show=final" aria-current' in student.get(address).text
