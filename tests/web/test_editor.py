"""Run, drafts, and attempts that are not spent by accident."""

import io
import math
import re
import zipfile
from datetime import datetime, timedelta, timezone
from unittest.mock import patch

import pytest

from tests.web.in_process import Site, person  # isort: skip

from django.core.files.uploadedfile import SimpleUploadedFile

from judge.messages import Message
from judge.runner.cpp.toolchain import find_compiler
from judge.web import answer_drafts, leaderboards, trial_run, trials
from judge.web.judging.host import HostLoop
from judge.web.models import AnswerDraft, Attempt, Mark, ServedAssignment, Trial
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, RUN, assignment, write
from tests.support import ROOT

ROSTER = "id,name,group,role\nt,T,,teacher\nann,Ann,A,\nbo,Bo,A,\ncy,Cy,,\n"
STARTER = "def calc_score(groups):\n    return 0.0  # Replace this.\n"
CPP = (ROOT / "tests/corpus/right/with_map.cpp").read_text()
JSON = {"Accept": "application/json"}


def due_in(**time):
    due = datetime.now(timezone.utc) + timedelta(**time)
    return f'due = "{due:%Y-%m-%d %H:%M:%SZ}"\n'


@pytest.fixture
def start(tmp_path):
    sites = []

    def start(top="", tests=CHECK):
        write(tmp_path / "course" / "hw1", {"start.py": STARTER})
        assignment(tmp_path / "course" / "hw1", tests, f'starter = "start.py"\n{top}')
        assignment(tmp_path / "course" / "hw2", CHECK)
        sites.append(site := Site(tmp_path / "course", ROSTER).__enter__())
        return site

    yield start
    sites[0].__exit__()


def post(user, action, name="hw1", **fields):
    return user.client.post(f"/assignments/{name}/{action}", fields, headers=JSON)


def files(*pairs):
    return [SimpleUploadedFile(name, content) for name, content in pairs]


def zipped(name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def refused(reply, status, id, **arguments):
    return reply.status_code == status and str(Message(id, **arguments)) in reply.json()["error"]


def run(site, user, code, **fields):
    address = post(user, "run", code=code, **fields).json()["trial"]
    assert user.get(address).status_code == 204
    site.settle()
    return user.get(address).context["tried"]


def test_what_cannot_be_an_answer_uses_no_attempt(start):
    ann = start('counts = "last"').user("ann")
    cases = [
        ({"code": " \n"}, "editor.no_code"),
        ({"code": "# Later.\n"}, "editor.no_code"),
        ({"file": files(("a.py", b""))}, "editor.no_code"),
        ({"code": STARTER}, "editor.only_starter"),
        ({"code": f"# By Ann\r\n{STARTER}\n\n"}, "editor.only_starter"),
        ({"file": files(("a.zip", zipped("a/start.py", STARTER)))}, "editor.only_starter"),
        ({"code": CPP}, "editor.cpp_as_python"),
        ({"code": RIGHT, "language": "c_cpp"}, "editor.python_as_cpp"),
    ]
    for fields, id in cases:
        assert refused(post(ann, "submit", **fields), 400, id), fields
    for name, content in (("a.pdf", b"%PDF"), ("a.zip", zipped("a.pdf", "%PDF"))):
        reply = post(ann, "submit", file=files((name, content)))
        assert refused(reply, 400, "editor.no_attempt_used") and "a.pdf" in reply.json()["error"]
    assert not Attempt.objects.exists()
    both = files(("start.py", STARTER.encode()), ("mine.py", RIGHT.encode()), ("a.pdf", b"%PDF"))
    assert post(ann, "submit", file=both).status_code == 201


def test_an_attempt_with_no_code_has_one_name_on_its_card_and_in_the_list(start):
    """An earlier release accepted a lone PDF."""
    site = start()
    post(ann := site.user("ann"), "submit", code=RIGHT)
    Attempt.objects.get().uploads.update(name="a.pdf", content=b"%PDF")
    site.settle()
    page = ann.get("/assignments/hw1")
    heading = re.search(r'id="result".*?<h2>(.*?)</h2>', page.text, re.S)[1]
    assert page.context["report"].grade.problem.id == "submission.no_code"
    assert re.findall(r'class="badge bad"[^>]*>(.*?)<', page.text) == [heading]


def test_an_assignment_of_python_calls_offers_and_takes_no_cpp(start):
    site = start(tests=CHECK + 'call = "calc_score([left, right])"\n')
    ann = site.user("ann")
    assert not ann.get("/assignments/hw1").context["takes_cpp"]
    assert refused(post(ann, "submit", code=CPP, language="c_cpp"), 400, "editor.python_only")
    assert len(run(site, ann, RIGHT).calls) == 5


def test_the_same_files_twice_in_a_row_are_one_attempt(start):
    site = start("attempts = 3")
    first = site.submit("ann", RIGHT)
    assert (
        site.submit("ann", RIGHT) == site.submit("bo", RIGHT) == first != site.submit("cy", RIGHT)
    )
    renamed = files(("answer (1).py", RIGHT.replace("\n", "\r\n").encode()))
    notice = post(site.user("ann"), "submit", file=renamed).json()["notice"]
    assert notice == str(Message("editor.repeated", number=1))
    site.submit("ann", REVERSED)
    last = site.submit("ann", RIGHT)
    assert last != first and site.submit("ann", RIGHT) == last  # Though none is left.
    Attempt.objects.update(is_refunded=True)  # As when the judge has failed on it.
    assert site.submit("ann", RIGHT) not in (last, None)


def test_late_work_and_the_last_attempt_each_need_consent(start):
    ann = start(due_in(hours=-30) + "attempts = 1\nlate = { percent_per_day = 10 }").user("ann")
    assert [*ann.get("/assignments/hw1").context["cautions"]] == ["late-20", "last"]
    for agreed in ([], ["last"], ["late-20"], ["late-10", "last"]):
        reply = post(ann, "submit", code=RIGHT, agreed=agreed)
        assert refused(reply, 409, "editor.late_penalty", percent="20")
    assert not Attempt.objects.exists()
    assert post(ann, "submit", code=RIGHT, agreed=["late-20", "last"]).status_code == 201
    assert "used-up" in ann.get("/").text


def test_the_page_asks_to_be_fetched_again_at_the_due_time(start):
    ann = start('due = "2031-01-01 12:00:00Z"').user("ann")
    for seconds, expected in ((-300, 30), (-7, 7), (5, 30)):
        now = datetime(2031, 1, 1, 12, tzinfo=timezone.utc) + timedelta(seconds=seconds)
        with patch("judge.web.views.student.timezone") as clock:
            clock.now.return_value = now
            assert ann.get("/assignments/hw1").context["refresh_seconds"] == expected


def test_pages_ask_to_be_fetched_again_while_an_attempt_is_judged(start):
    site = start('leaderboard = "Run"', CHECK + RUN)
    ann, teacher = site.user("ann"), site.user("t")
    post(ann, "submit", code=RIGHT)
    attempt = Attempt.objects.get().pk

    def asking():
        pages = [
            (ann, f"/attempts/{attempt}", f'data-progress="/attempts/{attempt}/'),
            (teacher, f"/attempts/{attempt}", f'data-progress="/attempts/{attempt}/'),
            (teacher, "/assignments/hw1/manage", 'id="unfinished" data-live data-refresh'),
            (ann, "/assignments/hw1/leaderboard", 'data-live data-refresh="2"'),
        ]
        with patch("os.nice"):
            leaderboards.update(ServedAssignment.objects.get(name="hw1"))
        return [mark in user.get(address).text for user, address, mark in pages]

    assert asking() == [True] * 4
    site.settle()
    assert asking() == [False] * 4


def test_run_shows_values_and_output_and_leaves_no_attempt(start):
    site = start("attempts = 1", CHECK + RUN + HIDDEN)
    code = f"{REVERSED}\nown = calc_score\ndef calc_score(g):\n    print(g)\n    return own(g)\n"
    typed, perfect, *others = run(site, site.user("ann"), code, lines="x = 6\nx * 7").calls
    assert (typed.is_typed, typed.got, typed.expected) == (True, "42", None)
    assert (perfect.expected, perfect.got, perfect.is_as_expected) == ("1.0", "0.0", False)
    assert not perfect.may_differ  # No units would put the splits in this order.
    gain = -0.6 * math.log2(0.6) - 0.4 * math.log2(0.4) - 0.6 * (math.log2(3) - 2 / 3)
    assert float(others[0].expected) == pytest.approx(gain, abs=1e-6)
    # It was called with the examples, and with nothing else.
    assert all(f"calc_score({call.printed})" == call.code for call in (perfect, *others))
    assert not (Attempt.objects.exists() or Mark.objects.exclude(points=None).exists())
    assert Trial.objects.get().files == {}


def test_run_is_confined_and_stops_an_endless_call(start):
    site = start()
    ann, solution = site.user("ann"), site.course / "hw1" / "solution.py"
    typed, example, *_ = run(site, ann, RIGHT, lines=f"open({str(solution)!r}).read()").calls
    assert example.may_differ and not example.is_as_expected  # It is right, in other units.
    assert (typed.got, typed.fault.verdict, example.got) == (None, "RE", "0.0")
    with patch.object(trial_run, "CALL_SECONDS", 0.1):
        [endless] = run(site, ann, "def calc_score(g):\n    while True: pass").calls
    assert endless.fault.verdict == "TLE"


def test_a_typed_call_goes_to_the_part_that_it_names(start):
    part = '[[test]]\nname = "E"\nfunction = "ent"\ncriterion = "entropy"\npoints = 1\n'
    site = start(tests=CHECK + part)
    calls = run(site, site.user("ann"), "def ent(labels): return 7", lines="ent([1])").calls
    assert [call.got for call in calls] == ["7"] + ["7.0"] * 3 + [None]
    assert calls[-1].fault.verdict == "CE"


@pytest.mark.parametrize("any_base", ["false", "true"])
def test_run_marks_a_value_where_values_are_tested_and_gives_hints(start, any_base):
    site = start(tests=f"{CHECK}values = true\nany_base = {any_base}\n")
    ann, in_bits = site.user("ann"), (site.course / "hw1" / "solution.py").read_text()
    in_nats = f"{in_bits}\nbits = calc_score\ncalc_score = lambda g: bits(g) * 0.693147\n"
    assert not run(site, ann, RIGHT).calls[0].may_differ
    assert run(site, ann, in_nats).calls[0].may_differ == (any_base == "true")
    [call] = run(site, ann, CPP).calls
    assert call.fault.hint.find("slips.cpp_as_python")


@pytest.mark.skipif(not find_compiler(), reason="There is no C++ compiler")
def test_cpp_runs_the_splits_that_are_written_in_a_call(start):
    site, lines = start(), "vector<vector<int>> a = {{1}, {-1}}, b = {{1, -1}, {}}, c = {{2}, {3}};"
    code = "double calcScore(vector<vector<int>> g) { return g[0].size(); }"
    calls = run(site, site.user("ann"), code, language="c_cpp", lines=lines).calls
    assert [(call.code, call.got) for call in calls if call.is_typed] == [
        ("calcScore({{1}, {-1}})", "1.0"),
        ("calcScore({{1, -1}, {}})", "2.0"),
    ]


def test_run_has_limits_of_its_own(start):
    site, most = start(), trials.MOST_PER_MINUTE
    ann = site.user("ann")
    assert post(ann, "run", code="#" * (trials.MOST_BYTES + 1)).status_code == 413
    assert post(ann, "run", code=RIGHT, lines="1" * 10_001).status_code == 413
    replies = [post(ann, "run", code=RIGHT) for _ in range(most + 1)]
    assert [reply.status_code for reply in replies] == [201] * most + [429]
    assert post(site.user("bo"), "run", code=RIGHT).status_code == 201
    assert post(ann, "submit", code=RIGHT).status_code == 201

    Trial.objects.update(asked_at=datetime.now(timezone.utc) - timedelta(minutes=11))
    assert ann.get(replies[0].json()["trial"]).context["tried"].problem.id == "editor.run_too_busy"
    assert trials.next_trials([Trial.objects.first().served_id]) == {}
    post(ann, "run", code=RIGHT)
    assert Trial.objects.count() == 1


def test_reopening_keeps_run_where_a_submission_is_as_free(start):
    site = start(tests=CHECK + HIDDEN)
    site.submit("ann", RIGHT)
    site.user("t").act("/assignments/hw1/close")
    site.settle()
    site.user("t").act("/assignments/hw1/close", undo="")
    assert Attempt.objects.get().has_met_hidden
    assert post(site.user("ann"), "run", code=RIGHT).status_code == 201


def test_nobody_who_could_use_hidden_labels_gets_a_later_run_for_free(start):
    site = start("attempts = 5", CHECK + HIDDEN)
    teacher, ann, cy = map(site.user, ("t", "ann", "cy"))
    site.submit("ann", RIGHT)
    waiting = post(cy, "run", code=RIGHT).json()["trial"]
    teacher.act("/assignments/hw1/close")
    site.settle()
    assert refused(post(ann, "run", code=RIGHT), 403, "editor.run_closed")
    assert post(ann, "run", "hw2", code=RIGHT).status_code == 201

    teacher.act("/assignments/hw1/close", undo="")
    for name in ("hw1", "hw2"):
        reply = post(cy, "run", name, code=RIGHT)
        assert refused(reply, 403, "editor.run_after_hidden", title="Gain")
    asked_before = cy.get(waiting).context["tried"]
    assert (asked_before.calls, asked_before.problem.id) == ((), "editor.run_after_hidden")
    assert post(teacher, "run", code=RIGHT).status_code == 201


def test_a_save_never_replaces_a_draft_that_its_tab_has_not_seen(start):
    site = start()
    ann = site.user("ann")

    def save(code, base, tab, serial):
        return post(ann, "draft", code=code, base=base, tab=tab, serial=serial).json()

    assert save("a", 0, tab=1, serial=1) == {"version": 1}
    assert save("b", 0, tab=2, serial=1)["other"]["code"] == "a"
    assert save("a", 0, tab=2, serial=2) == {"version": 1}
    assert save("a3", 0, tab=1, serial=3) == {"version": 2}  # The first answer was lost.
    assert save("a2", 0, tab=1, serial=2) == {"version": 2}  # And this request was slow.
    assert save("b\0\f", 2, tab=2, serial=3) == {"version": 3}
    assert "other" in save("a4", 2, tab=1, serial=4)
    assert "error" in save("#" * (answer_drafts.MOST_CHARACTERS + 1), 3, tab=2, serial=4)
    site.restart()
    drafts = [site.user(id).get("/assignments/hw1").context["draft"].code for id in ("ann", "bo")]
    assert drafts == ["b\0\f", STARTER]


def test_a_form_is_refused_once_the_browser_is_somebody_elses(start):
    cy = start().user("cy")
    for action in ("submit", "run", "draft"):
        reply = post(cy, action, code=RIGHT, reader=person("ann").pk)
        assert refused(reply, 403, "editor.other_account", name="Cy")
    assert not any(model.objects.exists() for model in (Attempt, Trial, AnswerDraft))


def test_joining_does_not_replace_a_session(start):
    site = start()
    teacher, cy = site.user("t"), site.user("cy")
    teacher.act("/people/class-code")
    code = teacher.get("/people").context["class_code"]
    pages = [cy.get("/sign-in"), cy.get("/join"), cy.post("/join", code=code, id="n", name="N")]
    assert all('id="signed-in"' in page.text for page in pages)
    assert cy.get("/account").context["owner"] == person("cy")


def test_a_merged_account_brings_its_newer_drafts(start):
    site = start()
    for id, name in [("ann", "hw1"), ("cy", "hw1"), ("cy", "hw2")]:
        post(site.user(id), "draft", name, code=f"{id} {name}")
    site.user("t").act(f"/people/{person('ann').pk}/merge", other="cy")
    pages = [site.user("ann").get(f"/assignments/{name}") for name in ("hw1", "hw2")]
    assert [page.context["draft"].code for page in pages] == ["cy hw1", "cy hw2"]


def test_a_host_runs_the_examples_of_the_version_that_is_served(start):
    site, host = start(), HostLoop(1, is_servers_own=True)
    host._follow_the_course()
    write(site.course / "hw1", {"solution.py": RIGHT})  # This moves no grade.
    site.user("t").act("/assignments/hw1/rejudge")
    host._follow_the_course()
    held = host._assignments[ServedAssignment.objects.get(name="hw1").pk]
    assert held.files["solution"].read_text() == RIGHT
