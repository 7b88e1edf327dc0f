"""Adding a platform, fetching its roster, and the limits on every request to it."""

import time
from unittest.mock import patch
from urllib.parse import urlencode, urlsplit

import pytest

from tests.web.lti.linked import refusal, signed_in  # isort: skip

from django.contrib.messages import get_messages
from django.test import override_settings

from judge.messages import Message
from judge.support.errors import InputError
from judge.web.lti import outgoing, services
from judge.web.models import LtiCourse, LtiMember, LtiPlatform, Person
from tests.raising import raises
from tests.web.in_process import person
from tests.web.lti.stand_in import FLOOD, HANG, ROLES, ROSTER, SCORE, TRICKLE, StandIn


def said(reply, message):
    return str(message) in [each.message for each in get_messages(reply.wsgi_request)]


def registration_address(lti):
    query = {"openid_configuration": f"{lti.platform.url}/configuration"}
    query["registration_token"] = "once"
    return f"{urlsplit(lti.teacher.get('/lti').context['invitation']).path}?{urlencode(query)}"


@pytest.mark.parametrize("platform", ["moodle", "canvas"], indirect=True)
def test_dynamic_registration_works_once(unlinked):
    admin, address = unlinked.site.user(), registration_address(unlinked)
    assert admin.get(address).status_code == 200
    assert not unlinked.platform.requests
    unlinked.platform.fail("register", 500)
    assert refusal(admin.post(address)) == "lti.answered"
    assert admin.post(address).context["is_done"]
    assert refusal(admin.post(address)) == "lti.dead_invitation"
    assert LtiPlatform.objects.get().client_id == unlinked.platform.client_id
    unlinked.link()
    unlinked.platform.enrol("new")
    assert signed_in(unlinked.launch("new")).name == "Name new"
    unlinked.platform.tool_key = unlinked.teacher.get("/lti").context["public_pem"]
    assert len(services.fetch_roster(LtiCourse.objects.get())) == 6


def test_only_a_teachers_fresh_invitation_adds_a_platform(unlinked):
    admin, address = unlinked.site.user(), registration_address(unlinked)
    assert refusal(admin.post(address.replace("?", "x?"))) == "lti.dead_invitation"
    with patch("django.core.signing.time.time", return_value=time.time() + 15 * 86400):
        assert refusal(admin.post(address)) == "lti.dead_invitation"
    unlinked.teacher.act("/account/replace")
    assert refusal(admin.post(address)) == "lti.dead_invitation"
    assert not unlinked.platform.requests


def test_settings_by_hand_are_checked_and_can_be_changed(lti):
    settings, pk = lti.platform.settings, LtiPlatform.objects.get().pk
    for changes, message in [
        ({}, Message("lti.platform_known")),
        ({"issuer": " "}, Message("lti.incomplete")),
        ({"keys_url": "moodle.invalid"}, Message("lti.bad_address", address="moodle.invalid")),
        ({"platform": pk + 1}, Message("lti.gone")),
    ]:
        assert said(lti.teacher.post("/lti/platform", **settings | changes), message)
    lti.teacher.act("/lti/platform", **settings | {"client_id": "other"}, platform=pk)
    assert LtiPlatform.objects.get().client_id == "other"
    lti.teacher.act("/lti/platform", platform=pk, remove="")
    assert not LtiCourse.objects.exists()


def test_an_address_must_be_https():
    assert outgoing.origin_of("https://Moodle.invalid:443/mod/lti") == "https://moodle.invalid"
    odd = ["http://x.invalid", "file:///x", "https://", "https://a b", "https://u@x.invalid"]
    for address in [*odd, "https://x;y", "https://x.invalid:99999", "https://[", "https://xn--"]:
        with raises(InputError, "lti.bad_address"):
            outgoing.origin_of(address)
    with override_settings(SITE_URL="https://judge.invalid"), raises(InputError, "lti.bad_address"):
        outgoing.origin_of("http://localhost")


@pytest.mark.parametrize("platform", ["moodle", "canvas"], indirect=True)
def test_the_roster_comes_in_pages_and_through_the_preview(lti):
    for number in range(120):
        lti.platform.enrol(f"n{number}", email=f"n{number}@example.edu")
    lti.platform.enrol("ta", "assistant")
    lti.platform.enrol("7", name="Bond")
    lti.platform.enrol("parent", "observer")
    lti.platform.enrol("left", status="Inactive")
    tester = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
    lti.platform.enrol("test", roles=[*ROLES["student"], tester])
    before, page = lti.platform.connections, lti.fetch_roster()
    assert (lti.platform.count("members"), lti.platform.connections - before) == (3, 1)
    assert page.context["proposal"].pending.open_questions[0].text.id == "people.ask_same"
    assert (Person.objects.count(), LtiMember.objects.count()) == (7, 0)
    lti.teacher.answer(page)
    assert (Person.objects.count(), LtiMember.objects.count()) == (7 + 121, 5 + 122)
    assert (person("ta").role, person("p1").group) == ("assistant", "pair")
    assert signed_in(lti.launch("7")) == person("007")
    assert said(lti.fetch_roster(), Message("changes.nothing"))
    assert lti.platform.count("token") == 1


def test_a_member_cannot_take_a_classmates_account_through_the_roster(lti):
    lti.launch("s1")
    lti.platform.enrol("s1", lis_person_sourcedid="007")
    lti.platform.enrol("x", lis_person_sourcedid="s1")
    lti.platform.enrol("y", lis_person_sourcedid="s2")
    page = lti.fetch_roster()
    assert [each.id for each in page.context["proposal"].effect.warnings] == [
        "lti.row_left_out"
    ] * 3
    lti.teacher.answer(page)
    members = dict(LtiMember.objects.values_list("subject", "person__shown_id"))
    assert members == {f"u-{id}": id for id in ("t1", "p1", "p2", "s1")}


def test_every_request_is_limited_and_stays_with_the_platform(lti, monkeypatch):
    def fetching(id):
        with pytest.raises(InputError) as error:
            services.fetch_roster(LtiCourse.objects.get())
        assert error.value.message.find(id), error.value.message

    lti.platform.scopes = {SCORE}
    fetching("lti.scope_denied")
    lti.platform.scopes = {SCORE, ROSTER}
    for number in range(60):
        lti.platform.enrol(f"n{number}")
    with StandIn() as elsewhere:
        lti.platform.fail("members", FLOOD, 200, (307, {"Location": f"{elsewhere.url}/members"}))
        for id in ("lti.too_large", "lti.odd_answer", "lti.answered"):
            fetching(id)
        lti.platform.next_page = f"{elsewhere.url}/members"
        fetching("lti.foreign_address")
        assert not elsewhere.requests
    monkeypatch.setattr(services, "_MOST_PAGES", 1)
    fetching("lti.endless_roster")
    monkeypatch.setattr(outgoing, "MOST_SECONDS", 0.3)
    lti.platform.fail("members", HANG, TRICKLE, HANG)
    fetching("lti.too_slow")
    fetching("lti.too_slow")
    assert said(lti.fetch_roster(), Message("lti.too_slow", seconds=0))
    assert Person.objects.count() == 7


def test_a_used_invitation_stays_used_when_the_history_is_erased(unlinked):
    admin, address = unlinked.site.user(), registration_address(unlinked)
    assert admin.post(address).context["is_done"]
    unlinked.teacher.get("/term/archive.zip").close()
    unlinked.teacher.act("/term/end")
    assert refusal(admin.get(address)) == "lti.dead_invitation"


def test_the_roster_never_makes_an_assistant_a_teacher(lti):
    lti.platform.enrol("a1", "teacher")
    lti.platform.enrol("s2", "assistant")
    for _ in range(2):
        lti.teacher.answer(lti.fetch_roster())
        assert (person("a1").role, person("s2").role) == ("assistant", "assistant")
