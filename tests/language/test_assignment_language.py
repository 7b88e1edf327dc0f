"""What students get is in the assignment's language, whoever runs the command."""

import re
import zipfile

import pytest

from judge.language.translation import speaking
from judge.messages import Message
from tests.course.kit import REVERSED, rows, write
from tests.language.pseudo import Page, english_in, pseudo_language
from tests.support import judge

with speaking("zh"):
    HINT = str(Message("mistakes.reversed_sign"))


def is_chinese(text):
    return bool(re.search("[\u4e00-\u9fff]", text))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "class", {"甲.py": REVERSED})
    assert judge("new", "hw", "--language", "zh").returncode == 0
    return tmp_path


def test_a_teacher_who_reads_english_hands_out_chinese(folder):
    files = [folder / "hw/student/handout.md", folder / "hw/student/starter.py"]
    before = [path.read_text(encoding="utf-8") for path in files]
    assert all(map(is_chinese, before))
    assert judge("new", "hw", "--update").returncode == 0
    assert [path.read_text(encoding="utf-8") for path in files] == before

    judge("gradescope", "hw", "--out", "autograder.zip")
    with zipfile.ZipFile("autograder.zip") as archive:
        assert "judge/language/translations/zh.mo" in archive.namelist()
        packed = next(name for name in archive.namelist() if name.endswith("/assignment.toml"))
        assert b'language = "zh"' in archive.read(packed)


def test_grading_in_one_language_and_then_another(folder):
    grade = "grade", "hw", "class", "--out", "out", "--allow-unconfined"
    assert judge(*grade).returncode == 0
    [feedback] = (folder / "out/feedback").iterdir()
    assert HINT in feedback.read_text(encoding="utf-8")
    assert HINT not in (folder / "out/report.html").read_text(encoding="utf-8")
    [english] = rows(folder / "out/grades.csv").values()

    with pseudo_language():
        run = judge(*grade)
    [other] = rows(folder / "out/grades.csv").values()
    assert {key for key in english if english[key] != other[key]} <= {"reason", "notes", "result"}
    assert not (folder / "out/changes.csv").exists()
    code = {"landlock", "seccomp", "split", "judge", "True"}
    assert english_in(run.stdout + feedback.read_text(encoding="utf-8")) <= code
    assert Page((folder / "out/report.html").read_text(encoding="utf-8")).english <= code
