"""A grade moves only when somebody means it to, and the record says why."""

import random
import re
from datetime import datetime, timedelta, timezone
from unittest.mock import patch

import pytest
from django.db import OperationalError
from django.test import override_settings

from tests.web.in_process import Site, page_of, person, points, upload

# isort: split
from judge.course.class_summary import Trouble
from judge.course.students import name_and_id
from judge.messages import Message
from judge.web import access_file, leaderboards, marks, people
from judge.web.changes import PendingChange, commit, propose
from judge.web.models import (
    AnswerDraft,
    Attempt,
    Course,
    GradeChange,
    HistoryEntry,
    Person,
    ServedAssignment,
    Task,
)
from judge.web.views import templating
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, RUN, ZERO, assignment, edit, rows
from tests.support import judge
from tests.web.test_editing import Tab, write

ROSTER = """\
id,name,group,role
t,Teacher,,teacher
ta,Assistant,,assistant
ann,Ann Lee,A,
bo,Bo Ray,A,
cy,Cy Diaz,B,
di,Di Eng,B,
00731,Zero Lead,,
"""
NEW_PAIRS = "id,group\nann,A\ncy,A\nbo,B\ndi,B\n"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Gain (7)
Points Possible,,,,,8
"Lee, Ann",101,ann,alee,S1,
"Ray, Bo",102,bo,bray,S1,
"Diaz, Cy",103,cy,cdiaz,S2,
"""


def hours(count):
    return f"{datetime.now(timezone.utc) + timedelta(hours=count):%Y-%m-%d %H:%M}"


def due(in_hours):
    return f'due = "{hours(in_hours)}"\ntimezone = "UTC"\nlate = {{ percent_per_day = 25 }}\n'


@pytest.fixture
def start(tmp_path):
    """Gives the site and its teacher. The first of its two assignments has these tests."""
    sites = []

    def start(top="", tests=CHECK, roster=ROSTER):
        assignment(tmp_path / "course" / "hw1", tests, top)
        assignment(tmp_path / "course" / "hw2", CHECK)
        sites.append(site := Site(tmp_path / "course", roster).__enter__())
        return site, site.user("t")

    yield start
    sites[0].__exit__()


def last_entry():
    return HistoryEntry.objects.latest("pk")


def moves(entry):
    return {m.person.shown_id: (m.before, m.after) for m in entry.gradechange_set.all()}


def last_cause(id):
    return GradeChange.objects.filter(person=person(id)).latest("pk").why


def warnings(page):
    return [each.id for each in page.context["proposal"].effect.warnings]


def questions(page):
    return [each.text.id for each in page.context["proposal"].pending.questions]


def everybody():
    return [(p.shown_id, p.name, p.group, p.role) for p in Person.objects.order_by("pk")]


def change_assignment(site, teacher, old, new, **fields):
    edit(site.course / "hw1" / "assignment.toml", old, new)
    teacher.act("/assignments/hw1/rejudge", **fields)
    site.settle()


def graded_elsewhere(site, teacher):
    """The rows that `judge grade` writes for the site's download."""
    download, out = site.course.with_name("hand-ins.zip"), site.course.with_name("out")
    download.write_bytes(teacher.get("/assignments/hw1/hand-ins.zip").getvalue())
    judge("grade", site.course / "hw1", download, "--out", out)
    return rows(out / "grades.csv", "id")


def test_new_pairs_leave_an_assignment_with_work_untouched(start):
    site, teacher = start()
    attempt = site.submit("ann", RIGHT)
    teacher.act("/assignments/hw1/close")
    asked = teacher.upload_roster(NEW_PAIRS)
    assert [q.text.args for q in asked.context["proposal"].pending.questions] == [
        {"assignment": "hw1"}
    ]
    assert person("cy").group == "B"
    teacher.answer(asked, lambda _: "no")
    site.submit("ann", RIGHT, "hw2")
    assert (points(), points("hw2")) == ({"ann": 8, "bo": 8}, {"ann": 8, "cy": 8})
    assert [site.user(id).get(attempt).status_code for id in ("bo", "cy")] == [200, 404]

    asked = teacher.post("/assignments/hw1/regroup")
    assert sorted(warnings(asked)) == ["changes.gains_work", "changes.loses_work"]
    assert asked.text.count(name_and_id(person("ann").student)) == 2  # Names may be shared.
    teacher.answer(asked)
    assert (last_entry().author, moves(last_entry())) == (
        "Teacher",
        {"bo": (8, None), "cy": (None, 8)},
    )
    assert last_cause("bo").find("moves.other_group")
    assert [site.user(id).get(attempt).status_code for id in ("bo", "cy")] == [404, 200]


def test_at_a_restart_work_stays_where_it_is_and_the_teacher_is_alerted(start):
    site, teacher = start()
    site.submit("ann", RIGHT)
    site.roster = ROSTER.replace("Bo Ray,A", "Bo Ray,B").replace("Cy Diaz,B", "Cy Diaz,A")
    site.restart()
    site.submit("ann", RIGHT, "hw2")
    assert (points(), points("hw2")) == ({"ann": 8, "bo": 8}, {"ann": 8, "cy": 8})
    assert last_entry().alerts == [Message("people.unasked_regroup", assignment="hw1")]
    address = f"/history/{last_entry().pk}"
    assert address in teacher.get("/people").text
    assert str(last_entry().alerts[0]).partition("'")[0] in teacher.get(address).text
    teacher.act(f"{address}/seen")
    assert address not in teacher.get("/people").text


def test_an_edit_changes_only_what_it_names(start):
    site, teacher = start()
    site.submit("ann", RIGHT)
    address, before = f"/people/{person('ann').pk}", everybody()
    assert 'name="group" value="A"' in teacher.get(address).text
    shown_earlier = {"group": "Old", "was_group": "Old"}
    assert teacher.post(f"{address}/edit", name="Anne Lee", **shown_earlier).status_code == 302
    assert (
        teacher.upload_roster("id,name\nta,Assistant\nbo,Bo Ray\nel,El Late\n").status_code == 302
    )
    before[2] = ("ann", "Anne Lee", "A", "student")
    assert everybody() == [*before, ("el", "El Late", "", "student")]
    assert points() == {"ann": 8, "bo": 8}


def test_a_restart_applies_only_the_cells_that_changed_in_the_file(start):
    site, teacher = start()
    asked = teacher.post(f"/people/{person('ta').pk}/edit", role="student", group="B")
    assert warnings(asked) == ["people.will_have_role"]
    teacher.answer(asked)
    teacher.act(f"/people/{person('di').pk}/delete")
    before, entries = everybody(), HistoryEntry.objects.count()
    site.restart()
    assert (everybody(), HistoryEntry.objects.count()) == (before, entries)
    site.roster = ROSTER.replace("ta,Assistant", "ta,Renamed")
    site.restart()
    assert everybody()[1] == ("ta", "Renamed", "B", "student")
    assert site.user("ta").get("/history").status_code == 403


def test_groups_that_differ_only_in_signs_are_two(start):
    site, _ = start(roster=ROSTER.replace(",A,", ",C++,").replace(",B,", ",C#,"))
    site.submit("ann", RIGHT)
    assert points() == {"ann": 8, "bo": 8}


def test_a_pairing_that_would_cost_a_grade_is_shown_first(start):
    site, teacher = start("attempts = 2\ncounts = 'best'")
    for id, code in (("cy", ZERO), ("cy", ZERO + "#"), ("00731", RIGHT)):
        site.submit(id, code)
    address = f"/people/{person('00731').pk}/edit"
    asked = teacher.post(address, group="B", **{"answer regroup hw1": "yes"})
    assert asked.context["proposal"].effect.moves == [("hw1", "Zero Lead (00731)", 8, 0)]
    assert points()["00731"] == 8
    teacher.answer(asked)
    assert list(Attempt.objects.order_by("pk").values_list("number", flat=True)) == [1, 2, 3]
    assert moves(last_entry()) == {"00731": (8, 0)}


def test_consent_does_not_cover_what_has_changed_since_the_question(start):
    site, teacher = start()
    site.submit("00731", REVERSED)
    fields = {"points": "1", "reason": "Copied"}
    stamp = teacher.post(f"{page_of('00731')}/override", **fields).context["proposal"].stamp
    site.submit("00731", RIGHT)
    again = teacher.post(f"{page_of('00731')}/override", **fields, agreed=stamp)
    assert again.context["proposal"].effect.moves[0][2:] == (8, 1)
    assert points() == {"00731": 8}


def test_any_of_a_persons_ids_finds_them(start):
    _, teacher = start()
    count = Person.objects.count()
    teacher.answer(teacher.upload_roster(CANVAS))
    assert (person("ann").name, person("ann").group) == ("Lee, Ann", "A")
    teacher.answer(teacher.upload_roster("id,name\nalee,By Login\nＢ O,By Width\n"))
    assert (person("ann").name, person("bo").name) == ("By Login", "By Width")
    assert Person.objects.count() == count


@pytest.mark.parametrize(("answer", "accounts"), [("yes", 1), ("no", 2)])
def test_lost_zeros_are_a_question_that_is_asked_once(start, answer, accounts):
    _, teacher = start()
    asked = teacher.upload_roster("id,name\n731,Zero Lead\n")
    assert questions(asked) == ["people.ask_same"]
    teacher.answer(asked, lambda _: answer)
    assert teacher.upload_roster("id,name\n731,Zero Lead\n").status_code == 302
    assert Person.objects.filter(name="Zero Lead").count() == accounts


def test_a_whole_class_with_lost_zeros_is_one_question_and_an_alert_at_a_restart(start):
    rows = "".join(f"00{n},Student {n},,\n" for n in range(1000, 1020))
    site, teacher = start(roster=ROSTER + rows)
    site.roster, before = ROSTER + re.sub("(?m)^00", "", rows), everybody()
    site.restart()
    assert [(alert.id, alert.args["count"]) for alert in last_entry().alerts] == [
        ("people.unasked_same", 20)
    ]
    asked = teacher.upload_roster(site.roster)
    assert questions(asked) == ["people.ask_same"]
    teacher.answer(asked)
    assert everybody() == before


def test_a_platforms_number_is_no_id_of_anybody_elses(start):
    _, teacher = start(roster="id,name,role\nt,T,teacher\n101,Other Person,\n102,Bo Ray,\n")
    teacher.answer(teacher.upload_roster(CANVAS), lambda _: "no")
    assert [row[:2] for row in everybody()[1:]] == [
        ("101", "Other Person"),
        ("102", "Ray, Bo"),
        ("101", "Lee, Ann"),
        ("103", "Diaz, Cy"),
    ]
    teacher.act(f"/people/{person('102').pk}/merge", other="103")
    assert Person.objects.count() == 4


def test_two_accounts_are_merged_and_one_is_deleted(start):
    site, teacher = start()
    teacher.act("/people/add", id="lee2", name="Ann Again", role="student")
    attempt, second = site.submit("lee2", RIGHT), site.user("lee2")
    asked = teacher.post(f"/people/{person('ann').pk}/merge", other="LEE2")
    assert warnings(asked) == ["people.will_merge", "changes.gains_work", "changes.gains_work"]
    teacher.answer(asked)
    assert points() == {"ann": 8, "bo": 8}
    assert (site.user("ann").get(attempt).status_code, second.get(attempt).status_code) == (
        200,
        302,
    )
    teacher.answer(teacher.upload_roster("id,name\nlee2,Ann Again\nann,Ann Lee\n"))
    assert [name for _, name, *_ in everybody() if "Ann" in name] == ["Ann Lee"]

    asked = teacher.post(f"/people/{person('ann').pk}/delete")
    assert asked.context["proposal"].effect.moves == [("hw1", "Bo Ray (bo)", 8, None)]
    teacher.answer(asked)
    assert (points(), Attempt.objects.count(), moves(last_entry())) == ({}, 0, {"bo": (8, None)})


def test_a_new_assistant_cannot_submit_for_their_old_group(start):
    site, teacher = start()
    site.submit("ann", ZERO)
    teacher.answer(
        teacher.post(f"/people/{person('ann').pk}/edit", role="assistant"), lambda _: "no"
    )
    assert site.submit("ann", RIGHT) is None
    assert site.submit("ann", RIGHT, "hw2") and "bo" not in points("hw2")


def test_a_withdrawn_student_leaves_the_counts_the_standings_and_the_sheets(start):
    site, teacher = start('leaderboard = "Run"', CHECK + RUN)
    site.submit("00731", RIGHT)
    site.submit("ann", RIGHT)
    for id in ("00731", "ann"):
        teacher.act(f"/people/{person(id).pk}/access", withdraw="")
    with patch("os.nice"):
        leaderboards.update(ServedAssignment.objects.get(name="hw1"))
    assert list(teacher.get("/assignments/hw1/leaderboard").context["names"].values()) == [
        ["Bo Ray (bo)"]
    ]
    assert teacher.get("/assignments/hw1/class").context["students"] == 3
    assert list(teacher.table("/assignments/hw1/grades.csv")) == ["bo", "cy", "di"]
    filled = teacher.post("/assignments/hw1/gradebook", file=upload("c.csv", CANVAS)).context[
        "filled"
    ]
    assert {s.id for s, why in filled.left_out if why.id == "changes.is_withdrawn"} == {
        "ann",
        "00731",
    }

    elsewhere = graded_elsewhere(site, teacher)
    assert {id: row["points"] for id, row in elsewhere.items()} == {
        "bo": "10",
        "cy": "0",
        "di": "0",
    }
    pseudonym = site.user("bo").get("/assignments/hw1/leaderboard").context["pseudonym"]
    assert pseudonym in site.course.with_name("out").joinpath("standings.html").read_text()


def test_the_later_of_the_due_time_and_an_extension_holds(start):
    site, teacher = start(due(2))
    site.submit("00731", RIGHT)
    refused = teacher.post(f"{page_of('00731')}/extension", due=hours(-30))
    assert refused.context["problem"].id == "changes.not_later"
    change_assignment(site, teacher, hours(2)[:13], hours(-50)[:13])
    teacher.act(f"{page_of('00731')}/extension", due=hours(-10))
    assert points() == {"00731": 6}
    change_assignment(site, teacher, hours(-50)[:13], hours(5)[:13])
    assert points() == {"00731": 8}


def test_the_message_states_the_time_that_applies_to_a_pair(start):
    _, teacher = start(due(1))
    teacher.act(f"{page_of('ann')}/extension", due=(later := hours(48)))
    for fields in ({"due": hours(24)}, {"remove": ""}):
        teacher.act(f"{page_of('bo')}/extension", **fields)
        assert later in str(last_entry().what.find("changes.time_that_applies").args["time"])


@pytest.mark.parametrize(
    ("typed", "why"), [("7.5/20", "other_total"), ("45", "bad_points"), ("+15", "bad_points")]
)
def test_an_override_that_gives_no_grade_is_refused_and_keeps_its_reason(start, typed, why):
    _, teacher = start()
    page = teacher.post(f"{page_of('00731')}/override", points=typed, reason="A long story")
    assert page.context["problem"].id == f"overrides.{why}"
    assert 'value="A long story"' in page.text and points() == {}


def test_an_override_asks_about_the_total_and_about_the_group(start):
    site, teacher = start()
    site.submit("00731", RIGHT)
    for typed in ("11", "+3"):
        asked = teacher.post(f"{page_of('00731')}/override", points=typed, reason="Bonus")
        assert warnings(asked) == ["changes.above_total"]
    for id, answer in (("ann", "yes"), ("cy", "no")):
        asked = teacher.post(f"{page_of(id)}/override", points="5", reason="Oral")
        assert questions(asked) == ["changes.ask_whole_group"]
        teacher.answer(asked, lambda _, answer=answer: answer)
    assert points() == {"00731": 8, "ann": 5, "bo": 5, "cy": 5}
    [(entry, move)] = teacher.get(page_of("bo")).context["record"]
    assert (entry.author, move.before, move.after, move.why.id) == (
        "Teacher",
        None,
        5,
        "moves.override_set",
    )


def test_a_grade_that_is_lost_is_named_everywhere_with_its_cause(start):
    site, teacher = start()
    site.submit("ann", RIGHT)
    teacher.answer(
        teacher.post(f"{page_of('ann')}/override", points="8", reason="x"), lambda _: "no"
    )
    change_assignment(site, teacher, "points = 8", "points = 9")
    assert moves(last_entry()) == {"ann": (8, None), "bo": (8, 9)}
    given = Message("overrides.out_of", points="8", total="8")
    outdated = Message("moves.override_outdated", points=given, total="9")
    assert last_cause("ann") == outdated
    assert teacher.get("/assignments/hw1/manage").context["ungraded"] == 1
    with patch("tests.web.in_process._finding", return_value=Message.literal("No disk")):
        site.submit("cy", RIGHT)
    filled = teacher.post("/assignments/hw1/gradebook", file=upload("c.csv", CANVAS)).context[
        "filled"
    ]
    failed, nothing = Message("moves.judge_failed"), Message("moves.no_submission")
    left_out = {"ann": outdated, "cy": failed, "di": failed, "00731": nothing}
    assert (filled.graded, {s.id: why for s, why in filled.left_out}) == (1, left_out)
    elsewhere = graded_elsewhere(site, teacher)
    assert (elsewhere["ann"]["points"], elsewhere["bo"]["points"]) == ("", "9")
    assert str(outdated) in elsewhere["ann"]["reason"]


def test_a_rejudge_is_recorded_once_with_its_true_cause(start):
    site, teacher = start("counts = 'last'", CHECK + RUN)
    for code in (RIGHT, REVERSED):
        site.submit("00731", code)
    edit(site.course / "hw1" / "assignment.toml", "'last'", "'best'")
    for once in ("1" * 40, "1" * 40, "2" * 40):
        teacher.act("/assignments/hw1/rejudge", once=once)
        site.settle(most_tasks=1)
    site.settle()
    first, second = HistoryEntry.objects.filter(served__name="hw1").order_by("pk")
    assert (moves(first), moves(second)) == ({"00731": (2, 10)}, {})
    assert last_cause("00731").find("moves.other_submission").args == {"number": 1}
    assert not last_cause("00731").find("moves.penalty")
    assert [entry.moved for entry in teacher.get("/assignments/hw1/manage").context["entries"]] == [
        0,
        1,
    ]
    assert "00731" in teacher.get(f"/history/{first.pk}").text


def test_a_rejudge_in_several_steps_leaves_one_row(start):
    site, teacher = start()
    site.submit("00731", RIGHT)
    change_assignment(
        site, teacher, "points = 8\npartial = { reversed_sign = 2 }", f"points = 4\n{RUN}"
    )
    assert list(last_entry().gradechange_set.values_list("before", "after")) == [(8, 6)]


def test_a_worse_entry_with_equal_points_does_not_replace_a_contests_best(start):
    run = RUN.replace('"small.csv"', '"heart"\nmax_depth = 1')
    site, teacher = start('counts = "best"\nleaderboard = "Run"', run)
    best = site.submit("00731", RIGHT)
    site.submit("00731", "def calc_score(groups):\n    return min(map(len, groups))\n")
    first, second = (each.result.outcomes["Run"] for each in Attempt.objects.order_by("pk"))
    assert first.precision > second.precision
    [row] = teacher.get("/assignments/hw1/class?q=00731").context["page"]
    assert (f"/attempts/{row['counting']}", row["points"]) == (best, 2)


def test_a_precision_that_is_withheld_is_not_in_the_standings(start):
    hidden = HIDDEN + "show_precision = false\n"
    site, teacher = start('leaderboard = ["Run", "Unseen"]', CHECK + RUN + hidden)
    site.submit("00731", RIGHT)
    teacher.act("/assignments/hw1/close")
    site.settle()
    assert moves(last_entry()) == {"00731": (10, 15)}
    asked = teacher.post("/assignments/hw1/release")
    assert asked.context["proposal"].effect.warnings[0].args["names"] == ["Zero Lead (00731)"]
    teacher.answer(asked)
    with patch("os.nice"):
        leaderboards.update(ServedAssignment.objects.get(name="hw1"))
    page = site.user("00731").get(address := "/assignments/hw1/leaderboard?show=final")
    assert (page.context["kind"], page.context["table"].leader.key) == ("final", "person 00731")
    assert "100.00" not in page.text and "100.00" in teacher.get(address).text


def join(browser, id, **fields):
    code = people.class_code(Course.objects.get())
    return browser.post("/join", **{"code": code, "id": id, "name": "Newcomer"} | fields)


def test_joining_twice_makes_one_account_and_shows_its_link(start):
    site, teacher = start()
    teacher.act("/people/class-code")
    first, second = (join(site.user(), "s001", once="1" * 40) for _ in range(2))
    assert (
        first.context["access"]
        == second.context["access"]
        == access_file.access_on_file(person("s001"))
    )
    for id in ("s001", "ｓ００１", "S 001", "731"):
        assert join(site.user(), id).status_code == 409


def test_ids_from_a_chinese_keyboard_are_stored_in_plain_digits(start):
    site, teacher = start()
    joined(site, teacher, "２０２４００９", "周九")
    teacher.act(f"/people/{person('2024009').pk}/edit", aliases="ｚ９，z10、z11, z12")
    student = person("2024009").student
    assert (student.id, student.aliases) == ("2024009", ("z9", "z10", "z11", "z12"))
    teacher.post("/people/add", id="２０２４０１０", name="吴十", group="", role="student")
    assert person("2024010").shown_id == "2024010"


def joined(site, teacher, id, name):
    """The browser of somebody who has joined with the class code."""
    if not Course.objects.get().joining:
        teacher.act("/people/class-code")
    browser = site.user()
    assert join(browser, id, name=name).status_code == 200
    return browser


@pytest.mark.parametrize(("answer", "status"), [("yes", 302), ("no", 404)])
def test_a_roster_gives_a_typed_id_nothing_unasked(start, answer, status):
    site, teacher = start()
    attempt, typist = site.submit("ann", RIGHT), joined(site, teacher, "el", "El Late")
    site.roster += "el,El Late,A,\n"
    site.restart()
    assert (person("el").group, last_entry().alerts[0].id) == ("", "people.unasked_renew")
    asked = teacher.upload_roster(site.roster)
    assert questions(asked) == ["people.ask_renew"]
    teacher.answer(asked, lambda question: answer if question.name.startswith("renew") else "no")
    assert (person("el").group, typist.get(attempt).status_code) == ("A", status)
    assert teacher.upload_roster(site.roster).status_code == 302


def test_work_under_a_classmates_id_goes_to_that_classmate_in_no_roster_or_gradebook(start):
    site, teacher = start(roster="id,name,role\nt,T,teacher\n")
    for id, name in (("bo", "Bo"), ("cy", "Hal Oz")):
        joined(site, teacher, id, name)
        site.submit(id, RIGHT)

    def sheet():
        teacher.post("/assignments/hw1/gradebook", file=upload("c.csv", CANVAS))
        return set(teacher.table("/assignments/hw1/gradebook.csv", "ID")) - {""}

    assert sheet() == {"102"}
    join(site.user(), "cy", name="Cy Diaz")
    asked = teacher.upload_roster(roster := "id,name\nbo,Bo Ray\ncy,Cy Diaz\n")
    assert questions(asked) == ["people.ask_owners", "people.ask_renew"]
    teacher.answer(asked, lambda _: "no")
    assert [each.name for each in Person.objects.order_by("pk")] == ["T", "Bo Ray", "Hal Oz"]
    assert people.disputed() == {person("cy").pk}
    teacher.answer(teacher.upload_roster(roster), lambda _: "yes")
    assert (person("cy").name, sheet()) == ("Cy Diaz", {"102", "103"})


def test_somebody_who_is_deleted_while_their_page_loads_causes_no_error(start):
    site, teacher = start()
    browser, ann = site.user("ann"), person("ann")
    teacher.act(f"/people/{ann.pk}/delete")
    with patch("judge.web.views.access.signed_in", return_value=ann):
        assert browser.get("/").status_code == 404


def test_an_assistant_is_told_that_an_assignment_has_not_opened(start):
    site, _ = start(f'opens = "{hours(2)}"\ntimezone = "UTC"\n')
    assert site.user("ta").get("/").text.count('class="badge warn"') == 1


def test_a_typed_id_never_becomes_staff_with_its_old_link(start):
    site, teacher = start()
    typists = [joined(site, teacher, id, "An Assistant") for id in ("ta2", "ta3")]
    teacher.answer(teacher.upload_roster("id,role\nta2,assistant\n"), lambda _: "no")
    teacher.act(f"/people/{person('ta3').pk}/edit", role="teacher")
    assert [typist.get("/history").status_code for typist in typists] == [302, 302]
    assert [site.user(id).get("/history").status_code for id in ("ta2", "ta3")] == [200, 200]


def test_a_typed_id_takes_no_classmates_row_of_the_gradebook(start, tmp_path):
    site, teacher = start(roster="id,name,role\nt,T,teacher\nann,Ann Lee,\n")
    for id, name in (("alee", "Ann Lee"), ("bo", "Bo Ray")):
        joined(site, teacher, id, name)
        site.submit(id, REVERSED)
    site.submit("ann", RIGHT)
    for _ in range(2):
        assert join(site.user(), "bo", name="Bo Ray").status_code == 409
    assert HistoryEntry.objects.get(needs_attention=True).what.id == "people.id_disputed"

    def sheet():
        teacher.post("/assignments/hw1/gradebook", file=upload("c.csv", CANVAS))
        filled = teacher.table("/assignments/hw1/gradebook.csv", "ID")
        return {id: row["Gain (7)"] for id, row in filled.items() if id}

    def bos_points():
        """In the site's table, and in the one that `judge grade` makes of the download."""
        (tmp_path / "all.zip").write_bytes(teacher.get("/assignments/hw1/hand-ins.zip").getvalue())
        judge("grade", site.course / "hw1", tmp_path / "all.zip", "--out", tmp_path / "out")
        again = rows(tmp_path / "out" / "grades.csv", "id")["bo"]
        return teacher.table("/assignments/hw1/grades.csv")["bo"]["points"], again["points"]

    assert (sheet(), bos_points()) == ({"101": "8"}, ("", ""))
    teacher.act(f"/people/{person('bo').pk}/access")  # Bo had only lost the link.
    assert (sheet(), bos_points()) == ({"101": "8", "102": "2"}, ("2", "2"))


def test_a_newcomers_row_is_as_a_rewritten_file_would_have_it(start):
    start()
    for id, name in (("el", "=El"), ("fay", "费"), ("gus", "Gus, G"), ("hu", "胡")):
        people.join(id, name, access_file.Access.new())
        appended = access_file.access_path().read_bytes()
        access_file.write_access_file()
        assert appended == access_file.access_path().read_bytes()


def test_a_typed_id_that_a_teacher_corrects_is_free_for_its_owner(start):
    site, teacher = start()
    joined(site, teacher, "el", "Fay Wrong")
    teacher.act(f"/people/{person('el').pk}/edit", id="fay")
    assert join(site.user(), "el").status_code == 200


def test_a_class_can_join_after_many_wrong_codes(start):
    site, teacher = start()
    teacher.act("/people/class-code")
    assert [join(site.user(), "s1", code="WRONG").status_code for _ in range(21)][-2:] == [403, 429]
    assert join(site.user(), "s1").status_code == 200


def test_replacing_a_link_twice_leaves_the_first_one_working(start):
    site, teacher = start()
    student, address = site.user("ann"), f"/people/{person('bo').pk}/access"
    old_cookie = student.client.cookies["sessionid"].value
    for id, user, form in (("bo", teacher, address), ("ann", student, "/account/replace")):
        shown = user.post(form, once="1" * 40).context["access"]
        student.client.cookies["sessionid"] = old_cookie  # A second click drops the first reply.
        assert user.post(form, once="1" * 40).context["access"] == shown
        assert access_file.access_on_file(person(id)) == shown
    assert student.get("/account").status_code == 200


def test_back_and_send_again_does_not_undo_a_later_change(start):
    _, teacher = start()
    for typed, once in (("5", "1"), ("7", "2"), ("5", "1")):
        teacher.act(f"{page_of('00731')}/override", points=typed, reason="x", once=once * 40)
    assert points() == {"00731": 7}


def test_every_form_that_changes_something_can_tell_a_second_sending(start):
    _, teacher = start(due(1), CHECK + HIDDEN)
    pages = ["/people", f"/people/{person('ann').pk}", "/assignments/hw1/manage", page_of("ann")]
    text = "".join(teacher.get(page).text for page in [*pages, "/account"])
    forms = re.findall(r'<form[^>]*method="post"[^>]*action="([^"]+)"(.*?)</form>', text, re.S)
    assert len(forms) > 12
    without = {address.partition("?")[0] for address, form in forms if 'name="once"' not in form}
    assert without == {"/assignments/hw1/gradebook", "/language", "/sign-out"}


@pytest.mark.parametrize(
    "failing",
    [
        "judge.web.access_file.write_atomically",
        "django.db.backends.base.base.BaseDatabaseWrapper._commit",
    ],
)
def test_a_link_is_replaced_in_both_the_file_and_the_database_or_in_neither(start, failing):
    _, teacher = start()
    file, access = access_file.access_path().read_bytes(), access_file.access_on_file(person("bo"))
    teacher.client.raise_request_exception = False
    with patch(failing, side_effect=OperationalError("disk is full")):
        assert teacher.post(f"/people/{person('bo').pk}/access").status_code >= 500
    assert (access_file.access_path().read_bytes(), access.owner()) == (file, person("bo"))


def test_grades_csv_has_the_rosters_cells_and_the_pages_words(start):
    roster = (
        "id,name,role,Email,Section\nt,T,teacher,,\nCS/2021/001,Ann,,a@x.invalid,007\nb,Bo,,,2\n"
    )
    site, teacher = start(tests=CHECK + RUN + "needs = []\n", roster=roster)
    site.submit("CS/2021/001", REVERSED)
    for table in (teacher.table("/assignments/hw1/grades.csv"), graded_elsewhere(site, teacher)):
        ann, absent = table["CS/2021/001"], table["b"]
        assert (ann["Email"], ann["Section"], ann["verdict"]) == ("a@x.invalid", "007", "WA")
        assert (absent["verdict"], absent["result"]) == (
            "",
            str(Message("gradebook.nothing_submitted")),
        )
    assert ann["result"].lower() in teacher.get("/assignments/hw1/class").text.lower()
    assert teacher.table("/people/access.csv")["CS/2021/001"]["Email"] == "a@x.invalid"


def test_a_sheet_that_was_filled_in_before_has_the_current_grades(start):
    site, teacher = start()
    site.submit("ann", RIGHT)
    teacher.post("/assignments/hw1/gradebook", file=upload("c.csv", CANVAS))
    teacher.act(f"{page_of('ann')}/override", points="3", reason="Copied")
    assert teacher.table("/assignments/hw1/gradebook.csv", "ID")["101"]["Gain (7)"] == "3"


def test_the_class_page_shows_the_part_lateness_and_the_code(start):
    second = '[[test]]\nname = "Gini"\nfunction = "gini_score"\ncriterion = "gini"\npoints = 2\n'
    site, teacher = start(due(-1), CHECK + second)
    attempt = site.submit("00731", RIGHT)
    page = teacher.get("/assignments/hw1/class?show=late&q=zero\u3000lead")
    [row] = page.context["page"]
    title = row["trouble"].title
    assert title.args["function"] == "gini_score" and title.find("results.not_written")
    assert str(title) in page.text and f'href="{attempt}#files"' in page.text
    assert "Zero Lead (00731)" in page.text
    for address in (attempt, "/assignments/hw1"):
        shown = site.user("00731").get(address).text.lower()
        assert str(Message("results.not_written")) in shown
        assert str(Message("verdicts.CE")) not in shown
    late = re.search(r'href="\?show=late[^>]*>(.*?) <b>', page.text)[1]
    assert f'<span class="badge warn">{late}</span>' in page.text


def test_a_regrade_goes_into_a_german_worksheet_with_a_date_that_moodle_reads(start):
    site, teacher = start()
    site.submit("ann", RIGHT)
    sheet = (
        "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,"
        "Geändert (Abgabe),Geändert (Bewertung)\n"
        'Teilnehmer/in1,Ann Lee,Keine Abgabe,A1,"5,00","16,00",Ja,-,"Montag, 3. Mai 2027, 09:05"\n'
    )
    teacher.post("/assignments/hw1/gradebook", file=upload("m.csv", sheet))
    (row,) = teacher.table("/assignments/hw1/gradebook.csv", "ID").values()
    assert (row["Bewertung"], row["Geändert (Bewertung)"]) == ("16", "2027-05-03 09:05")


def test_staff_see_a_cancelled_attempt_as_cancelled(start):
    site, teacher = start()
    with patch.object(site, "settle"):
        attempt = site.submit("00731", RIGHT)
    teacher.act(f"{attempt}/cancel")
    assert HistoryEntry.objects.latest("pk").what.id == "changes.cancelled"
    assert "badge busy" not in teacher.get("/assignments/hw1/class").text
    pages = teacher.get(page_of("00731")), teacher.get(attempt)
    assert all('class="card result warn"' in page.text for page in pages)


def test_a_long_notice_is_shown_whole(start):
    _, teacher = start()
    reason = "".join(map(chr, random.Random(0).sample(range(0x4E00, 0x9F00), 1000)))
    teacher.act(f"{page_of('00731')}/override", points="4", reason=reason)
    assert reason in teacher.get("/people").text


def effect_of_publishing(teacher):
    return Tab(teacher, "/review").publish().context["proposal"].effect


def test_a_new_starter_does_not_hide_whose_grade_falls(start):
    site, teacher = start()
    site.submit("00731", RIGHT)
    toml = (site.course / "hw1" / "assignment.toml").read_text().replace("points = 8", "points = 5")
    write(teacher, "student/starter.py", "def calc_score(groups):\n    return None\n")
    write(teacher, "assignment.toml", 'starter = "student/starter.py"\n' + toml)
    effect = effect_of_publishing(teacher)
    assert effect.moves == [("hw1", "Zero Lead (00731)", 8, 5)]
    assert effect.warnings == [Message("editing.new_starter")]


def test_a_new_test_does_not_hide_a_lost_override_or_a_new_penalty(start):
    site, teacher = start()
    site.submit("00731", RIGHT)
    teacher.answer(
        teacher.post(f"{page_of('cy')}/override", points="7", reason="x"), lambda _: "no"
    )
    toml = (site.course / "hw1" / "assignment.toml").read_text()
    write(teacher, "assignment.toml", due(-1) + toml + RUN)
    effect = effect_of_publishing(teacher)
    assert effect.moves == [("hw1", "Cy Diaz (cy)", 7, None)]
    assert effect.warnings[0].args["name"] == "Cy Diaz (cy)"
    assert effect.warnings[0].find("moves.override_outdated")
    assert effect.warnings[-1] == Message("editing.will_fall", count=1, names=["Zero Lead (00731)"])


def test_a_student_is_not_shown_an_override_that_no_longer_gives_a_grade(start):
    site, teacher = start()
    teacher.act(f"{page_of('00731')}/override", points="7", reason="An appeal")
    assert "An appeal" in site.user("00731").get("/assignments/hw1").text
    Tab(teacher).save(**{"points Formula": "9"})
    teacher.answer(Tab(teacher, "/review").publish())
    site.settle()
    assert points() == {} and "An appeal" not in site.user("00731").get("/assignments/hw1").text


def test_a_merge_shows_the_grade_that_the_other_account_loses(start):
    site, teacher = start()
    teacher.act("/people/add", id="again", name="Zero Again", role="student")
    site.submit("again", RIGHT)
    site.submit("00731", ZERO)
    asked = teacher.post(f"/people/{person('00731').pk}/merge", other="again")
    assert asked.context["proposal"].effect.moves == [("hw1", "Zero Again (again)", 8, 0)]
    teacher.answer(asked)
    assert points() == {"00731": 0}


@pytest.mark.parametrize("order", [("00731", "again"), ("again", "00731")])
def test_a_merge_keeps_the_newer_of_two_drafts(start, order):
    site, teacher = start()
    teacher.act("/people/add", id="again", name="Zero Again", role="student")
    for id in order:
        site.user(id).post("/assignments/hw1/draft", code=id)
    asked = teacher.post(f"/people/{person('00731').pk}/merge", other="again")
    assert "people.two_drafts" in warnings(asked)
    teacher.answer(asked)
    assert [(d.person.shown_id, d.code) for d in AnswerDraft.objects.all()] == [("00731", order[1])]
    from_open_tab = site.user("00731").post("/assignments/hw1/draft", code="more", base=1)
    assert from_open_tab.status_code == (200 if order[1] == "00731" else 409)


def test_final_standings_say_so_while_hidden_tests_are_yet_to_run(start):
    site, teacher = start('leaderboard = ["Run", "Unseen"]', CHECK + RUN + HIDDEN)
    site.submit("00731", RIGHT)
    teacher.act("/assignments/hw1/close")
    with patch("os.nice"):
        leaderboards.update(ServedAssignment.objects.get(name="hw1"))

    def has_warning():
        return teacher.get("/assignments/hw1/leaderboard?show=final").context["is_incomplete"]

    assert has_warning()
    site.settle()
    assert not has_warning()


def test_a_script_that_has_changed_has_a_new_address(tmp_path):
    addresses = set()
    for content in ("old", "new", "new"):
        (tmp_path / "site.js").write_text(content)
        with override_settings(STATIC_ROOT=tmp_path):
            addresses.add(templating._static.__wrapped__("site.js"))
    assert len(addresses) == 2


def test_the_old_grade_stands_until_a_rejudge_has_a_whole_one(start):
    site, teacher = start(tests=CHECK + RUN + HIDDEN)
    for code in (REVERSED, RIGHT):
        site.submit("00731", code)
    teacher.act("/assignments/hw1/close")
    site.settle()
    teacher.act("/assignments/hw1/rejudge", afresh="on")
    while Task.objects.exists():
        site.settle(most_tasks=1)
        assert points()["00731"] == teacher.get(page_of("00731")).context["grade"].points == 15
    earlier, counting = Attempt.objects.order_by("pk")
    assert len(counting.known) == 3 and "Unseen" not in earlier.result.outcomes

    teacher.act(f"/attempts/{counting.pk}/retry")
    with patch("tests.web.in_process._finding", return_value=Message.literal("No disk")):
        site.settle()
    assert points() == {}
    assert site.user("00731").get("/assignments/hw1").context["grade"].points == 10


def test_a_first_grade_is_not_blamed_on_a_regrouping_of_that_moment(start):
    site, teacher = start()
    with patch.object(site, "settle"):
        site.submit("ann", RIGHT)
    with patch.object(marks, "refresh_stale"):  # The verdict comes before the grades follow.
        teacher.answer(teacher.upload_roster(NEW_PAIRS))
        site.settle()
    assert (points(), moves(last_entry())) == ({"ann": 8, "cy": 8}, {})


def test_a_proposal_does_not_outlive_a_verdict(start):
    site, _ = start()
    with patch.object(site, "settle"):
        site.submit("ann", RIGHT)
    proposal = propose(lambda pending: people.delete(pending, person("ann")), PendingChange())
    site.settle()
    assert not commit(proposal)


@pytest.mark.parametrize("was_away", [False, True])
def test_an_edit_of_the_folder_that_lowers_a_grade_waits_for_a_teacher(start, was_away):
    site, teacher = start()
    site.submit("00731", RIGHT)
    folder, elsewhere = site.course / "hw1", site.course.with_name("elsewhere")
    if was_away:
        folder.rename(elsewhere)
        site.restart()
        assert HistoryEntry.objects.get(needs_attention=True).what.id == "server.folder_gone"
        elsewhere.rename(folder)
    edit(folder / "assignment.toml", "points = 8", "points = 5")
    site.restart()
    site.settle()
    [alert] = teacher.get("/").context["folder_problems"]
    assert (alert.message.id, points()) == ("server.change_waits", {"00731": 8})
    asked = teacher.post("/assignments/hw1/rejudge")
    assert asked.context["proposal"].effect.moves == [("hw1", "Zero Lead (00731)", 8, 5)]
    teacher.answer(asked)
    site.settle()
    assert (points(), teacher.get("/").context["folder_problems"]) == ({"00731": 5}, [])

    edit(folder / "assignment.toml", "points = 5", "points = 6")
    site.restart()
    site.settle()
    assert moves(last_entry()) == {"00731": (5, 6)}


def test_a_restart_hides_only_an_assignment_that_has_no_work(start):
    site, _ = start()
    site.submit("ann", RIGHT)
    for name in ("hw1", "hw2"):
        edit(site.course / name / "assignment.toml", "title", 'opens = "2100-01-01 08:00Z"\ntitle')
    site.restart()
    pages = [site.user("ann").get(f"/assignments/{name}") for name in ("hw1", "hw2")]
    assert [page.status_code for page in pages] == [200, 404]


def test_an_upgrade_rejudges_nothing_and_names_each_trouble_once(start):
    site, teacher = start()
    for id in ("00731", "ann"):
        site.submit(id, REVERSED)
    person("ann").mark_set.filter(points=2).update(trouble=Trouble(Message.literal("As text")))
    Course.objects.update(judge={})
    ServedAssignment.objects.update(digest="of an earlier release")
    site.restart()
    [(_, _, stuck)] = teacher.get("/assignments/hw1/class").context["troubles"]
    assert (len(stuck), Task.objects.count()) == (3, 0)


def test_a_teacher_is_alerted_when_the_roster_file_lowers_a_grade(start):
    roster = f"id,name,role,due\nt,T,teacher,\nann,Ann,,{(later := hours(5))}\n"
    site, _ = start(due(-1), roster=roster)
    site.submit("ann", RIGHT)
    site.roster = roster.replace(later, "")
    site.restart()
    assert (points(), last_entry().needs_attention) == ({"ann": 6}, True)
    assert last_entry().alerts == [Message("changes.fell_unasked", names=["Ann (ann)"])]


def test_history_is_in_the_courses_time_zone(start):
    site, teacher = start('timezone = "Asia/Shanghai"')
    site.submit("ann", RIGHT, "hw2")
    for model in (HistoryEntry, GradeChange):
        model.objects.update(at="2027-03-01 20:30Z")
    for page in ("/history", f"/history/{last_entry().pk}", page_of("ann", "hw2")):
        assert "2027-03-02 04:30" in teacher.get(page).text


def test_the_class_page_offers_the_grades_to_those_who_may_download_them(start):
    site, _ = start()
    pages = (site.user(id).get("/assignments/hw1/class").text for id in ("t", "ta"))
    assert ["/assignments/hw1/grades.csv" in page for page in pages] == [True, False]
