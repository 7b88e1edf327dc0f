"""The end of a term: the archive, and what is left afterwards."""

import io
import zipfile

import pytest

from tests.web.in_process import Site, person, points, upload  # isort: skip

from django.contrib.sessions.models import Session
from django.test import override_settings

from judge.web import people, storage, term
from judge.web.models import Attempt, Course, EndedTerm, HistoryEntry, Person, ServedAssignment
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, assignment

STAFF = "id,name,role,group,mail\nt1,Teacher One,teacher,,\na1,Helper,assistant,,\n"
ROSTER = STAFF + "zq9001,Zqone,,zqpair,zq@example.edu\nzq9002,Zqtwo,,zqpair,\nzq9003,Zqthree,,,\n"


@pytest.fixture
def site(tmp_path):
    assignment(tmp_path / "course" / "hw1", CHECK + HIDDEN, "attempts = 5")
    with Site(tmp_path / "course", ROSTER) as site:
        site.submit("zq9001", RIGHT + "# zqcode")
        site.submit("zq9003", REVERSED)
        teacher = site.user("t1")
        teacher.act(
            f"/assignments/hw1/class/{person('zq9003').pk}/override", points="4", reason="zqwhy"
        )
        teacher.act("/assignments/hw1/close")
        teacher.act("/assignments/hw1/release")
        site.settle()
        yield site


def end_term(teacher):
    archive = teacher.get("/term/archive.zip").getvalue()
    assert teacher.act("/term/end").url == "/"
    return archive


def students():
    return set(Person.objects.filter(role="student").values_list("shown_id", flat=True))


def files_that_name_a_student(site):
    files = (path for path in (site.course / "server-data").rglob("*") if path.is_file())
    words = (b"zq900", b"zqone", b"zqthree", b"zqpair", b"zqcode", b"zqwhy", b"zq@example")
    return [path.name for path in files if any(w in path.read_bytes().lower() for w in words)]


def test_nothing_is_erased_without_an_archive_of_all_of_it(site):
    teacher = site.user("t1")
    assert teacher.act("/term/end").url == "/term"
    teacher.get("/term/archive.zip")
    question = teacher.post("/term/end")
    teacher.act("/assignments/hw1/close", undo="")
    site.submit("zq9003", RIGHT)
    assert teacher.answer(question).url == "/term"
    assert len(students()) == Attempt.objects.count() == 3


def test_nothing_of_the_students_is_left_and_a_restart_brings_nobody_back(site):
    teacher, student = site.user("t1"), site.user("zq9001")
    teacher.act("/people/class-code")
    code, data = people.class_code(Course.objects.get()), site.course / "server-data"
    sheet = "Student,ID,SIS User ID,Section\nPoints Possible,,,\nZqone,1,zq9001,A\n"
    teacher.post("/assignments/hw1/gradebook", file=upload("canvas.csv", sheet))
    storage.back_up(data / "before-restore-1.backup")
    assert {"access.csv", "hw1.exported"} <= set(files_that_name_a_student(site))
    end_term(teacher)
    for _ in range(2):
        assert not students() and not files_that_name_a_student(site)
        assert {s.get_decoded()["person"] for s in Session.objects.all()} == {person("t1").pk}
        assert student.get("/").url == "/sign-in"
        site.restart()
    served = ServedAssignment.objects.get(is_listed=True)
    assert not (served.is_closed or served.is_released)
    assert people.class_code(Course.objects.get()) not in (None, code)
    assert HistoryEntry.objects.get().what.id == "term.ended"
    for address in ("/", "/history", "/term", "/assignments/hw1", "/assignments/hw1/class"):
        assert teacher.get(address).status_code == 200


def test_a_start_finishes_an_erasing_that_was_cut_short(site, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(term, "scrub", lambda: True)
        end_term(site.user("t1"))
    assert files_that_name_a_student(site)
    site.restart()
    assert not files_that_name_a_student(site)


def test_the_next_class_is_enrolled_and_a_returning_student_needs_the_teacher(site):
    teacher = site.user("t1")
    end_term(teacher)
    end_term(teacher)
    site.roster = STAFF + "zq9003,Zqthree,,,\nn1,New One,,,\n"
    site.restart()
    site.restart()
    assert students() == {"n1"}
    assert HistoryEntry.objects.get(needs_attention=True).alerts[0].args == {"count": 1}
    teacher.answer(teacher.upload_roster(site.roster))
    site.restart()
    site.submit("zq9003", RIGHT)
    assert students() == {"n1", "zq9003"} and points() == {"zq9003": 8}


def test_a_lost_secret_key_brings_no_erased_student_back(site):
    end_term(site.user("t1"))
    with override_settings(SECRET_KEY="another"):
        site.restart()
        assert not students()
        site.roster += "n1,New One,,,\n"
        site.restart()
        assert students() == {"n1"}


def test_without_a_roster_file_not_even_a_hash_of_an_id_is_kept(site):
    Course.objects.update(last_roster=[])
    end_term(site.user("t1"))
    assert EndedTerm.objects.get().erased_ids == []


def test_the_next_class_has_run_although_hidden_tests_ran_for_the_last(site):
    end_term(teacher := site.user("t1"))
    teacher.answer(teacher.upload_roster("id,name\nn1,New One\n"))
    assert site.user("n1").get("/assignments/hw1").context["why_no_run"] is None


def test_the_archive_can_be_read_and_opened_again(site, tmp_path):
    teacher, before = site.user("t1"), points()
    grades = teacher.get("/assignments/hw1/grades.csv").getvalue()
    (path := tmp_path / "term.zip").write_bytes(end_term(teacher))
    with zipfile.ZipFile(path) as archive:
        assert archive.read("grades/hw1.csv") == grades
        solution = (site.course / "hw1" / "solution.py").read_bytes()
        assert archive.read("assignments/hw1/solution.py") == solution
        work = zipfile.ZipFile(io.BytesIO(archive.read("submissions/hw1.zip")))
    assert any(work.read(name).endswith(b"# zqcode") for name in work.namelist())
    assert storage.restore(path).attempts == 2
    assert points() == before == {"zq9001": 13, "zq9002": 13, "zq9003": 4}
