"""Who a launch signs in, and what it refuses."""

import time
from unittest.mock import patch

import jwt
import pytest

from tests.web.lti.linked import Linked, refusal, signed_in  # isort: skip

from judge.messages import Message
from judge.web import people
from judge.web.access_file import Access
from judge.web.lti import outgoing, services
from judge.web.models import LtiCourse, LtiLaunch, LtiMember, Person
from tests.browser import INJECTION
from tests.course.kit import RIGHT
from tests.web.in_process import person
from tests.web.lti.stand_in import HANG, LINKING, LTI, ROLES, StandIn


@pytest.mark.parametrize("platform", ["moodle", "canvas"], indirect=True)
def test_a_launch_opens_the_assignment_with_the_persons_role(lti):
    lti.platform.enrol("new")
    lti.platform.enrol("ta", "assistant")
    lti.platform.enrol("prof", "teacher")
    roles = {"s1": "student", "new": "student", "ta": "assistant", "prof": "teacher"}
    roles |= {"prof": "assistant", "t1": "teacher"} if lti.platform.kind == "moodle" else {}
    for id, role in [*roles.items(), *roles.items()]:
        page = lti.launch(id, "exam")
        assert (signed_in(page).shown_id, signed_in(page).role) == (id, role)
        assert page["Location"] == "/assignments/exam" + ("" if role == "student" else "/class")
        assert page.user.get(page["Location"]).status_code == 200
    assert (person("s1").name, Person.objects.count()) == ("Sam", 7 + 3)
    assert lti.platform.count("keys") == 1
    assert not LtiLaunch.objects.exclude(content="").exists()
    assert lti.launch("s1", changes={LTI + "custom": {"assignment": "gone"}})["Location"] == "/"


@pytest.mark.parametrize("platform", ["canvas"], indirect=True)
def test_a_launch_shuts_out_whoever_typed_the_id(lti):
    people.join("new", "NEW, name", typed := Access.new())
    typist = lti.site.user("new")
    lti.platform.enrol("new")
    for is_first in (True, False):
        page = lti.launch("new").user.get("/account")
        assert (page.status_code, str(Message("lti.link_ended")) in page.text) == (200, is_first)
    assert (typed.owner(), typist.get("/account").status_code) == (None, 302)


def test_the_owner_of_an_id_gets_no_work_that_came_under_another_name(lti):
    typist = people.join("new", "A Classmate", typed := Access.new())
    lti.site.submit("new", RIGHT)
    lti.platform.enrol("new")
    assert (
        lti.fetch_roster().context["proposal"].pending.questions[0].text.id == "people.ask_owners"
    )
    owner = signed_in(lti.launch("new"))
    assert owner == signed_in(lti.launch("new")) == person("new") != typist == typed.owner()
    lti.send()
    assert (lti.platform.grades(), people.disputed()) == ({}, {typist.pk})
    lti.teacher.act(f"/people/{owner.pk}/merge", other=typed.owner().shown_id)
    lti.send()
    assert (list(lti.platform.grades()), typed.owner()) == (["new"], None)


def test_each_fault_of_a_token_is_refused(lti):
    now, own, sign = int(time.time()), lti.platform.client_id, lti.platform.signed
    header = {"kid": lti.platform.key_id}
    for id, signer in [
        ("wrong_signature", lambda claims: sign(claims, "stranger")),
        ("wrong_algorithm", lambda claims: sign(claims, algorithm="RS512")),
        ("wrong_algorithm", lambda claims: jwt.encode(claims, None, "none", header)),
        ("wrong_algorithm", lambda claims: jwt.encode(claims, "s" * 32, "HS256", header)),
        ("odd_launch", lambda claims: "not a token"),
    ]:
        assert refusal(lti.launch("s1", sign=signer)) == f"lti.{id}"
    for id, changes in [
        ("wrong_issuer", {"iss": "https://elsewhere.invalid"}),
        ("wrong_audience", {"aud": "another tool"}),
        ("wrong_audience", {"aud": [own, "another tool"]}),
        ("wrong_audience", {"azp": "another tool"}),
        ("wrong_deployment", {LTI + "deployment_id": "8"}),
        ("not_linked", {LTI + "context": {"id": "another course"}}),
        ("expired", {"exp": now - 40}),
        ("expired", {"iat": now + 600}),
        ("other_browser", {"nonce": "of another login"}),
        ("unknown_kind", {LTI + "version": "1.1"}),
        ("unknown_kind", {LTI + "message_type": "LtiStartProctoring"}),
        ("odd_launch", {"exp": None}),
        ("odd_launch", {"sub": "a\0b"}),
        ("odd_launch", {LTI + "context": None}),
        ("odd_launch", {LTI + "roles": "Instructor"}),
        ("no_role", {LTI + "roles": ROLES["observer"]}),
    ]:
        assert refusal(lti.launch("s1", changes=changes)) == f"lti.{id}", changes
    assert not LtiMember.objects.exists()
    assert LtiCourse.objects.count() == 1
    assert signed_in(lti.launch("s1", changes={"aud": [own, "x"], "azp": own, "iat": now + 10}))


def test_a_launch_works_once_and_soon(lti):
    state, claims = lti.log_in(user := lti.site.user(), "s1")
    token, cookies = lti.platform.signed(claims), user.client.cookies.output(header="")
    with patch("django.core.signing.time.time", return_value=time.time() + 601):
        assert refusal(lti.post_token(user, state, token)) == "lti.expired"
    first = lti.post_token(user, state, token)
    assert signed_in(first) == person("s1")
    (copier := lti.site.user()).client.cookies.load(cookies)
    assert refusal(lti.post_token(copier, state, token)) == "lti.replayed"
    assert refusal(copier.get(f"/lti/enter?{first.request['QUERY_STRING']}")) == "lti.replayed"


def test_a_state_from_another_browser_is_refused(lti):
    starter, other = lti.site.user(), lti.site.user()
    state, claims = lti.log_in(starter, "s1")
    lti.log_in(other, "s2")
    token = lti.platform.signed(claims)
    assert refusal(lti.post_token(other, state[:-1], token)) == "lti.other_browser"
    assert refusal(lti.post_token(other, state, token)) == "lti.other_browser"
    assert refusal(lti.post_token(starter, state, token)) == "lti.replayed"


def test_two_tabs_can_launch_at_once(lti):
    user = lti.site.user()
    logins = [lti.log_in(user, "s1", item) for item in ("hw1", "exam")]
    pages = [lti.post_token(user, state, lti.platform.signed(claims)) for state, claims in logins]
    assert [page["Location"] for page in pages] == ["/assignments/hw1", "/assignments/exam"]


def test_requests_that_are_no_launch_get_a_clear_page(lti):
    user = lti.site.user()
    assert refusal(user.get("/lti/login?iss=https://elsewhere.invalid")) == "lti.unknown_platform"
    assert refusal(user.get("/lti/launch")) == "lti.no_launch"
    asked = lti.platform.login_request("x" * 70_000, "hw1")
    assert refusal(user.post("/lti/login", **asked, window="")) == "lti.no_launch"
    page = user.post("/lti/launch", error="login_required", error_description=INJECTION)
    assert refusal(page) == "lti.platform_refused"
    assert "<img data-injected" not in page.text
    assert "frame-ancestors *" in page["Content-Security-Policy"]
    assert "X-Frame-Options" not in page
    assert page["Cross-Origin-Opener-Policy"] == "unsafe-none"


def test_a_students_launch_never_gives_a_staff_role(lti):
    elsewhere = [
        "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor",
        "http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator",
    ]
    for id, roles in {"n1": elsewhere, "n2": ROLES["teacher"], "n3": ROLES["assistant"]}.items():
        lti.platform.enrol(id, roles=roles + ROLES["student"])
        assert signed_in(lti.launch(id)).role == "student"
    lti.platform.enrol("admin", roles=elsewhere)
    assert refusal(lti.launch("admin")) == "lti.no_role"
    for role, claimed in [("student", "t1"), ("student", "a1"), ("assistant", "t1")]:
        lti.platform.enrol("x", role, lis_person_sourcedid=claimed)
        assert refusal(lti.launch("x")) == "lti.higher_role"
    lti.teacher.act(f"/people/{person('t1').pk}/merge", other="n1")
    assert refusal(lti.launch("n1")) == "lti.higher_role"


def test_a_person_is_matched_by_id_and_never_by_name(lti):
    def launch(id, **details):
        lti.platform.enrol(id, **details)
        return lti.launch(id)

    namesake = signed_in(launch("a", name="Sue", lis_person_sourcedid=None))
    assert namesake != person("s2")
    nameless = signed_in(launch("b", name=None, lis_person_sourcedid="$Person.sourcedId"))
    assert nameless not in (namesake, person("s2"))
    assert signed_in(launch("c", name="Susan", lis_person_sourcedid="S2")) == person("s2")
    assert signed_in(launch("c", lis_person_sourcedid="p1")) == person("s2")
    assert refusal(launch("d", lis_person_sourcedid="s2")) == "lti.account_taken"
    assert refusal(launch("7", name="Bond")) == "lti.unsure"
    by_email = launch("e", name="Sam", lis_person_sourcedid="", email="Sam@example.edu")
    assert signed_in(by_email) == person("s1")
    assert signed_in(launch("f", name="A\0\ud800\n" + "b" * 500)).name.isprintable()


@pytest.mark.parametrize("platform", ["moodle"], indirect=True)
def test_an_id_number_that_a_user_of_moodle_can_type_is_not_enough(lti):
    del lti.platform.users["s1"], lti.platform.users["s2"]
    lti.platform.enrol("login1", lis_person_sourcedid="s1", email="sam@example.edu")
    lti.platform.enrol("login2", lis_person_sourcedid="s2", name="Sue")
    assert signed_in(lti.launch("login1")) == person("s1")
    assert refusal(lti.launch("login2")) == "lti.unsure"
    page = lti.fetch_roster()
    assert len(page.context["proposal"].pending.open_questions) == 1
    lti.teacher.answer(page)
    assert signed_in(lti.launch("login2")) == person("s2")
    lti.platform.enrol("unnamed", lis_person_sourcedid="007", ext_user_username=None)
    assert refusal(lti.launch("unnamed")) == "lti.unsure"


@pytest.mark.parametrize("platform", ["moodle"], indirect=True)
def test_a_teacher_in_moodle_is_an_assistant_unless_they_come_to_add_an_activity(lti):
    for id in ("launches", "listed", "edits", "s1"):
        lti.platform.enrol(id, "teacher")
    lti.launch("launches")
    lti.launch("edits", None)
    lti.teacher.answer(lti.fetch_roster())
    assert {person(id).role for id in ("launches", "listed", "s1")} == {"assistant"}
    assert {signed_in(lti.launch(id)).role for id in ("edits", "t1")} == {"teacher"}


def test_a_session_ends_for_good_when_the_link_is_replaced_or_withdrawn(lti):
    for steps in ([{}], [{"withdraw": ""}, {}]):
        user = lti.launch("s1").user
        assert user.get("/").status_code == 200
        for fields in steps:
            lti.teacher.act(f"/people/{person('s1').pk}/access", **fields)
        assert user.get("/")["Location"] == "/sign-in"


def test_withdrawing_ends_the_session_and_deleting_leaves_nothing(lti):
    page, address = lti.launch("s1"), f"/people/{person('s1').pk}"
    lti.teacher.act(f"{address}/access", withdraw="")
    assert page.user.get("/")["Location"] == "/sign-in"
    assert refusal(lti.launch("s1")) == "lti.withdrawn"
    lti.teacher.act(f"{address}/delete")
    assert not LtiMember.objects.exists()


def test_only_linked_courses_launch(unlinked):
    unlinked.add_by_hand()
    assert refusal(unlinked.launch("s1")) == "lti.not_linked"
    assert not LtiCourse.objects.exists()
    assert refusal(unlinked.launch("t1", None)) == "lti.link_the_course"
    assert refusal(unlinked.launch("s1")) == "lti.not_linked"
    assert unlinked.teacher.post("/lti/course", course=unlinked.course).context["proposal"]
    unlinked.link()
    assert signed_in(unlinked.launch("s1"))
    unlinked.teacher.act("/lti/course", course=unlinked.course, remove="")
    assert refusal(unlinked.launch("s1")) == "lti.not_linked"


def test_two_sites_of_canvas_share_an_issuer_and_nothing_else(lti):
    with StandIn("canvas") as platform:
        other = Linked(lti.site, platform)
        other.add_by_hand()
        assert refusal(other.launch("s1")) == "lti.not_linked"
        state, claims = lti.log_in(user := lti.site.user(), "s1")
        assert (
            refusal(lti.post_token(user, state, platform.signed(claims))) == "lti.wrong_signature"
        )


def test_new_keys_are_fetched_and_an_outage_costs_one_wait(lti, monkeypatch):
    lti.platform.key_id = "rotated"
    lti.platform.fail("keys", HANG)
    with monkeypatch.context() as brief:
        brief.setattr(outgoing, "MOST_SECONDS", 0.2)
        brief.setattr(services, "SECONDS_BETWEEN_FETCHES", 0)
        assert lti.launch("s1").context["refusal"].message.find("lti.too_slow")
    assert lti.launch("s1").context["refusal"].message.find("lti.too_slow")
    lti.platform.mishaps.clear()
    monkeypatch.setattr(services, "SECONDS_BETWEEN_FETCHES", 0)
    assert signed_in(lti.launch("s1"))


def test_only_staff_choose_an_assignment_and_that_gives_no_session(lti):
    assert refusal(lti.launch("s1", None)) == "site.only_for_staff"
    elsewhere = {LINKING + "deep_linking_settings": {"deep_link_return_url": "https://x.invalid/"}}
    assert refusal(lti.launch("t1", None, elsewhere)) == "lti.foreign_address"
    page = lti.launch("t1", None)
    assert [name for name, *_ in page.context["choices"]] == ["exam", "hw1"]
    assert "sessionid" not in page.cookies
    lti.platform.enrol("a1", "assistant")
    lti.teacher.act(f"/people/{person('a1').pk}/access", withdraw="")
    assert refusal(lti.launch("a1", None)) == "lti.withdrawn"


def test_choosing_in_another_browser_neither_uses_nor_changes_its_session(lti):
    state, claims = lti.log_in(lti.site.user(), "t1", None)
    other = lti.site.user("s1")
    page = other.post("/lti/choose", state=state, id_token=lti.platform.signed(claims))
    assert page.context["choices"] and not page.cookies and "Sam" not in page.text
    assert other.client.session["person"] == person("s1").pk
