"""No page of a platform's has English that cannot be translated."""

from urllib.parse import urlencode, urlsplit

from tests.web.lti.linked import activity  # isort: skip

from django.test import override_settings

from judge.web.lti import sender
from tests.course.kit import RIGHT
from tests.language.pseudo import Page, pseudo_language

NAMES = {"split", "judge", "English", "Canvas", "Moodle"}
TYPED = {"Gain", "exam", "Machine", "Learning", "Name", "Tea", "Pia", "Paul", "Sam", "Sue"}
TYPED |= {"Something", "went", "wrong"}
"""The words of the course's people, and of its platform."""


def pages_of(lti):
    """Each of them, in each of its states."""
    teacher, stranger, platform = lti.teacher, lti.site.user(), lti.platform
    invitation = urlsplit(teacher.get("/lti").context["invitation"]).path
    offer = urlencode({"openid_configuration": f"{platform.url}/configuration"})
    registration = f"{invitation}?{offer}&registration_token=once"
    yield "empty", teacher.get("/lti")
    yield "invitation", stranger.get(invitation)
    yield "register", stranger.get(registration)
    yield "registered", stranger.post(registration)
    platform.tool_key = teacher.get("/lti").context["public_pem"]
    yield "no course", teacher.get("/lti")
    yield "open", stranger.post("/lti/login", **platform.login_request("t1", "hw1"))
    yield "refused", lti.launch("t1")
    yield "not linked", teacher.get("/lti")
    yield "link", (question := teacher.post("/lti/course", course=lti.course))
    teacher.answer(question)
    yield "choose", lti.launch("t1", None)
    for id in ("s1", "s2", "p1"):
        lti.launch(id)
        lti.site.submit(id, RIGHT)
    platform.fail("items", 200, 404, (429, {"Retry-After": "900"}))
    while sender.send_round():
        pass
    assert {row["state"] for row in lti.rows().values()} == {"sent", "refused", "waiting"}
    for name, address in {
        "linked": "/lti",
        "grades": f"/lti/grades/{activity()}",
        "manage": "/assignments/hw1/manage",
        "history": "/history",
    }.items():
        yield name, teacher.get(address)


def test_no_page_has_english_in_a_pseudo_language(unlinked):
    with pseudo_language(), override_settings(LANGUAGE_CODE="zh-hans"):
        pages = {name: Page(reply.text) for name, reply in pages_of(unlinked)}
    assert all("字" in "".join(page.texts) for page in pages.values())
    known = NAMES | TYPED
    assert {word: name for name, page in pages.items() for word in page.english - known} == {}
