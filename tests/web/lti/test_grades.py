"""What reaches the platform's gradebook, and what the teacher is told of it."""

from datetime import datetime, timedelta
from importlib import import_module
from unittest.mock import patch

import pytest

from tests.web.lti.linked import activity, refusal, signed_in  # isort: skip

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from judge.course.grades import Outcome
from judge.messages import Message
from judge.verdicts import Verdict
from judge.web import marks, storage
from judge.web.lti import outgoing, sender
from judge.web.models import (
    Attempt,
    LtiActivity,
    LtiMember,
    LtiPlatform,
    LtiScore,
    Mark,
    ServedAssignment,
)
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, RUN, assignment
from tests.web.in_process import page_of, person
from tests.web.lti.stand_in import GRADES, HANG, RESULT, SWALLOW, THROTTLE, StandIn

BOTH = pytest.mark.parametrize("platform", ["moodle", "canvas"], indirect=True)


def override(lti, id, points, name="hw1"):
    lti.teacher.act(f"{page_of(id, name)}/override", points=points, reason="Appeal")


def graded(lti, id, code=RIGHT, name="hw1"):
    lti.launch(id, name)
    lti.site.submit(id, code, name)


@BOTH
def test_each_change_reaches_each_member_of_a_group(lti):
    graded(lti, "p1", REVERSED)
    lti.launch("s1")
    graded(lti, "t1")
    lti.send()
    assert lti.platform.grades() == {"p1": 2}
    rows = lti.rows()
    assert {id: row["state"] for id, row in rows.items()} == {
        "p2": "waiting",
        "p1": "sent",
        "s1": "none",
    }
    assert rows["p2"]["reason"].id == "lti.not_a_member"
    lti.site.submit("p2", RIGHT)
    lti.teacher.answer(lti.fetch_roster())
    lti.send()
    assert lti.platform.grades() == {"p1": 10, "p2": 10}
    assert lti.platform.count("items") == 3  # So none came too soon for Moodle.
    override(lti, "p1", "12")
    lti.send()
    assert lti.platform.grades()["p1"] == {"moodle": 10, "canvas": 12}[lti.platform.kind]
    assert lti.rows()["p1"]["reason"].id == "lti.above_total"
    override(lti, "p1", "9")
    lti.send()
    assert lti.platform.grades()["p1"] == 9


def test_a_typed_grade_stays_until_the_teacher_chooses(lti):
    lti.platform.items["hw1"]["total"] = 100
    for id in ("s1", "s2"):
        graded(lti, id, REVERSED)
    lti.send()
    for id in ("s1", "s2", "p1"):
        lti.platform.type_grade(id, 70)
        graded(lti, id)
    lti.platform.fail("results", 503)
    lti.send()
    assert lti.platform.grades() == {"s1": 70, "s2": 70, "p1": 70}
    assert lti.rows()["s1"]["reason"] == Message("lti.differs", points="70", total="100")
    assert LtiActivity.objects.get().has_trouble()
    override(lti, "s1", "7")
    lti.platform.type_grade("p1", None)
    lti.teacher.act("/lti/activity", activity=activity())
    lti.send()
    assert [lti.rows()[id]["state"] for id in ("s1", "s2", "p1")] == ["sent", "differs", "sent"]
    question = lti.teacher.post("/lti/activity", activity=activity(), replace="")
    assert len(question.context["proposal"].effect.warnings) == 1
    lti.teacher.answer(question)
    lti.send()
    assert lti.platform.grades() == {"s1": 70, "s2": 100, "p1": 100}
    lti.platform.type_grade("s2", 20)  # It was once ours.
    override(lti, "s2", "9")
    lti.send()
    assert lti.platform.grades()["s2"] == 20


def test_a_column_that_cannot_be_read_still_gets_grades(lti):
    lti.platform.scopes.remove(RESULT)
    graded(lti, "s1")
    lti.send()
    assert (lti.platform.grades(), lti.platform.count("results")) == ({"s1": 10}, 0)


def test_a_rejudge_or_an_override_is_no_new_attempt_in_canvas(lti):
    lti.platform.items["hw1"]["attempts"] = 1
    graded(lti, "s1")
    lti.send()
    assignment(lti.site.course / "hw1", CHECK.replace("8", "3") + RUN)
    lti.teacher.act("/assignments/hw1/rejudge")
    lti.site.settle()
    lti.send()
    override(lti, "s1", "4")
    lti.send()
    sent = [(score["scoreGiven"], score["scoreMaximum"]) for score in lti.platform.scores]
    assert sent == [(10, 10), (5, 5), (4, 5)]
    at = datetime.fromisoformat(lti.platform.cells["hw1", "u-s1"]["submitted_at"])
    assert abs(at - Attempt.objects.get().received_at) < timedelta(milliseconds=1)


def test_nothing_of_a_hidden_test_leaves_before_the_release(lti):
    graded(lti, "s1", name="exam")
    lti.send()
    lti.teacher.act("/assignments/exam/close")
    lti.site.settle()
    override(lti, "s1", "-1", "exam")
    lti.send()
    assert Mark.objects.get(served__name="exam", person=person("s1")).points == 14
    assert (lti.platform.grades("exam"), len(lti.platform.scores)) == ({"s1": 10}, 1)

    lti.teacher.act("/assignments/exam/release")  # During an outage, and taken back before its end.
    lti.platform.fail("items", 503)
    sender.send_round()
    lti.teacher.act("/assignments/exam/release", undo="")
    lti.send()
    assert {score["scoreGiven"] for score in lti.platform.scores} == {10}

    lti.teacher.act("/assignments/exam/release")
    lti.send()
    assert lti.platform.grades("exam") == {"s1": 14}


def test_a_student_with_an_extension_gets_the_hidden_points_when_it_ends(lti):
    now = timezone.now()
    due = f'due = "{now + timedelta(hours=1):%Y-%m-%d %H:%M}"\ntimezone = "UTC"'
    assignment(lti.site.course / "exam", CHECK + RUN + HIDDEN, due)
    lti.site.restart()
    graded(lti, "s1", name="exam")
    lti.teacher.act(
        f"{page_of('s1', 'exam')}/extension", due=f"{now + timedelta(days=2):%Y-%m-%dT%H:%M}"
    )
    lti.teacher.act("/assignments/exam/release")
    with patch("django.utils.timezone.now", return_value=now + timedelta(days=1)):
        lti.site.settle()
        lti.send()
        assert lti.platform.grades("exam") == {"s1": 10}
    with patch("django.utils.timezone.now", return_value=now + timedelta(days=3)):
        lti.send()
        assert lti.rows("exam")["s1"]["reason"].id == "lti.tests_to_run"
        lti.site.settle()
        lti.send()
    assert [score["scoreGiven"] for score in lti.platform.scores] == [10, 15]


def test_an_assignment_that_has_not_opened_gives_nothing_away(lti):
    opens = timezone.now() + timedelta(days=1)
    assignment(lti.site.course / "hw1", top=f'opens = "{opens:%Y-%m-%d %H:%M}"\ntimezone = "UTC"')
    lti.teacher.act("/assignments/hw1/rejudge")
    assert lti.launch("s1")["Location"] == "/"
    override(lti, "s1", "7")
    lti.send()
    assert not lti.platform.scores
    with patch("django.utils.timezone.now", return_value=opens):
        lti.send()
        assert lti.launch("s1")["Location"] == "/assignments/hw1"
    assert lti.platform.grades() == {"s1": 7}


def test_nothing_is_sent_when_the_judge_fails(lti):
    graded(lti, "s1", REVERSED)
    lti.send()
    lti.site.submit("s1", RIGHT)
    failed = Attempt.objects.latest("pk")
    failed.result.outcomes["Formula"] = Outcome(Verdict.IE)
    failed.save()
    marks.refresh(ServedAssignment.objects.get(name="hw1"), [failed.author.mark_set.first().team])
    lti.send()
    assert (lti.platform.grades(), lti.platform.count("items")) == ({"s1": 2}, 1)
    assert lti.rows()["s1"]["reason"].id == "moves.judge_failed"
    lti.teacher.act(f"/attempts/{failed.pk}/retry")
    lti.site.settle()
    lti.send()
    assert lti.platform.grades() == {"s1": 10}


def test_outages_are_waited_out_and_the_newest_grade_wins(lti, monkeypatch):
    graded(lti, "s1", REVERSED)
    lti.platform.fail("items", (429, {"Retry-After": "900"}))
    assert sender.send_round() and not sender.send_round()
    assert LtiPlatform.objects.get().paused_until > timezone.now() + timedelta(seconds=800)
    row = lti.rows()["s1"]
    assert (row["state"], row["reason"].args["status"]) == ("waiting", 429)
    lti.site.submit("s1", RIGHT)
    lti.site.restart()
    lti.platform.tokens.clear()
    lti.platform.fail("token", 500)
    lti.platform.fail("items", 500, THROTTLE, HANG, 409, 502)
    monkeypatch.setattr(outgoing, "MOST_SECONDS", 1)
    lti.send()
    assert {score["scoreGiven"] for score in lti.platform.scores} == {10}
    assert (lti.rows()["s1"]["state"], LtiPlatform.objects.get().problem) == ("sent", None)


def test_a_grade_whose_answer_was_lost_is_taken_back_too(lti):
    graded(lti, "s1")
    lti.send()
    override(lti, "s1", "3")
    lti.platform.fail("items", SWALLOW)
    sender.send_round()
    assert lti.platform.grades() == {"s1": 3}
    lti.teacher.act(f"{page_of('s1')}/override", remove="")
    lti.send()
    assert lti.platform.grades() == {"s1": 10}


def test_a_token_is_renewed_before_it_ends(lti):
    lti.platform.token_seconds = 100
    graded(lti, "s1")
    lti.send()
    graded(lti, "s2")
    with patch("judge.web.lti.services.time") as clock:
        clock.monotonic.return_value = sender.time.monotonic() + 95
        lti.send()
    assert (lti.platform.count("token"), lti.platform.count("items")) == (4, 2)


@pytest.mark.parametrize(
    ("platform", "cause", "status"),
    [
        ("moodle", "dropped", 400),
        ("moodle", "is_foreign", 403),
        ("canvas", "dropped", 422),
        ("canvas", "is_unpublished", 422),
        ("canvas", "is_foreign", 412),
        ("canvas", "concluded", 422),
        ("canvas", "deleted", 404),
    ],
    indirect=["platform"],
)
def test_a_refusal_is_shown_and_not_retried_until_the_teacher_asks(lti, cause, status):
    graded(lti, "s1")
    lti.platform.items["hw1"][cause], lti.platform.is_concluded = True, cause == "concluded"
    if cause == "dropped":
        del lti.platform.users["s1"]
    if cause == "deleted":
        del lti.platform.items["hw1"]
    lti.send()
    lti.site.restart()
    lti.send()
    row = lti.rows()["s1"]
    assert (row["state"], row["reason"].args["status"]) == ("refused", status)
    assert lti.platform.count("results") == 1
    assert LtiActivity.objects.get().has_trouble()
    assert f"/lti/grades/{activity()}" in lti.teacher.get("/assignments/hw1/manage").text
    lti.platform.enrol("s1")
    lti.platform.add_item("hw1")
    lti.platform.is_concluded = False
    lti.teacher.act("/lti/activity", activity=activity())
    lti.send()
    assert lti.platform.grades() == {"s1": 10}


def test_a_grade_goes_to_no_other_address(lti):
    with StandIn() as elsewhere:
        lti.launch("s1", changes={GRADES: {"lineitem": f"{elsewhere.url}/items/hw1"}})
        lti.site.submit("s1", RIGHT)
        lti.send()
        assert lti.rows()["s1"]["reason"].id == "lti.foreign_address"
        lti.teacher.act("/lti/activity", activity=activity(), remove="")
        lti.launch("s1")
        lti.platform.fail("items", (307, {"Location": f"{elsewhere.url}/items/hw1/scores"}))
        lti.send()
        assert (lti.rows()["s1"]["state"], elsewhere.requests) == ("refused", [])


def test_grades_follow_merging_withdrawing_and_deleting(lti):
    lti.platform.enrol("twin")
    graded(lti, "twin", REVERSED)
    lti.send()
    lti.site.submit("s1", RIGHT)
    lti.teacher.act(f"/people/{person('s1').pk}/merge", other="twin")
    assert signed_in(lti.launch("twin")) == person("s1")
    graded(lti, "s2")
    lti.teacher.act(access := f"/people/{person('s2').pk}/access", withdraw="")
    graded(lti, "p1")
    lti.launch("p2")
    lti.send()
    assert lti.platform.grades() == {"twin": 10, "p1": 10, "p2": 10}
    lti.teacher.act(access)
    lti.teacher.act(f"/people/{person('p1').pk}/delete")  # The pair's only attempt goes too.
    lti.send()
    assert lti.platform.grades() == {"twin": 10, "p1": 10, "s2": 10}
    assert LtiScore.objects.count() == 3


def test_after_a_restore_later_grades_are_listed_and_can_be_replaced(lti, tmp_path):
    graded(lti, "s1", REVERSED)
    lti.launch("s2")
    lti.send()
    storage.back_up(backup := tmp_path / "course.backup")
    for id in ("s1", "s2", "p1"):
        graded(lti, id)
    lti.send()
    assert lti.platform.grades() == {"s1": 10, "s2": 10, "p1": 10}
    storage.restore(backup)
    lti.send()
    lti.teacher = lti.site.user("t1")
    lti.teacher.answer(lti.fetch_roster())
    lti.send()
    assert lti.platform.grades() == {"s1": 10, "s2": 10, "p1": 10}
    lti.teacher.act("/lti/activity", activity=activity(), replace="")
    lti.send()
    assert lti.platform.grades() == {"s1": 2}


def test_a_restore_does_not_link_a_course_that_was_removed(lti, tmp_path):
    graded(lti, "s1")
    storage.back_up(backup := tmp_path / "course.backup")
    lti.teacher.act("/lti/course", course=lti.course, remove="")
    storage.restore(backup)
    assert not sender.send_round()
    assert refusal(lti.launch("s1")) == "lti.not_linked"
    lti.site.user("t1").act("/lti/course", course=lti.course)
    lti.send()
    assert lti.platform.grades() == {"s1": 10}


def test_the_end_of_term_unlinks_the_class_and_leaves_its_gradebook(lti):
    graded(lti, "s1")
    lti.send()
    lti.teacher.get("/term/archive.zip").close()
    lti.teacher.act("/term/end")
    lti.send()
    assert not (LtiMember.objects.exists() or LtiScore.objects.exists())
    assert refusal(lti.launch("s1")) == "lti.not_linked"
    assert lti.platform.grades() == {"s1": 10}
    lti.link()  # The platform itself stays, for the next class.


def test_the_end_of_term_warns_only_of_grades_that_would_have_been_sent(lti):
    graded(lti, "t1")
    graded(lti, "s1")
    lti.platform.fail("items", (429, {"Retry-After": "900"}))
    sender.send_round()
    lti.teacher.get("/term/archive.zip").close()
    question = lti.teacher.post("/term/end")
    assert question.context["proposal"].effect.warnings[1] == Message("term.unsent", count=1)
    lti.teacher.answer(question)
    assert LtiPlatform.objects.get().problem is None  # It may quote a student's id.


def test_an_outage_is_shown_only_while_a_grade_waits(lti):
    graded(lti, "s1")
    lti.platform.fail("items", (429, {"Retry-After": "900"}))
    sender.send_round()
    problem = str(LtiPlatform.objects.get().problem)[:30]
    assert problem in lti.teacher.get("/lti").text
    lti.teacher.act("/lti/activity", activity=activity(), remove="")
    assert problem not in lti.teacher.get("/lti").text


def test_grades_that_were_sent_before_an_upgrade_are_still_ours(lti):
    for id in ("s1", "s2"):
        graded(lti, id, REVERSED)
    lti.send()
    LtiScore.objects.update(own_shares=[])
    state = MigrationLoader(None).project_state(("web", "0010_typed_grades"))
    migration = import_module("judge.web.migrations.0010_typed_grades")
    migration._note_sent_grades(state.apps, connection.schema_editor())
    lti.platform.type_grade("s2", 7)
    for id in ("s1", "s2"):
        graded(lti, id)
    lti.send()
    assert lti.platform.grades() == {"s1": 10, "s2": 7}
