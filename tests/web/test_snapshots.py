"""What is served is kept in the database, whatever happens to the folder."""

import re
import shutil

from judge.messages import Message
from tests.course.kit import CHECK, HIDDEN, RIGHT, RUN, assignment, edit, table, write
from tests.support import judge
from tests.web.kit import Server, query


def problems(teacher):
    return re.findall(r'folder-problem"[^>]*/assignments/(\w+)/', teacher.get("/queue").text)


def test_a_broken_folder_leaves_the_last_good_version_in_service(tmp_path):
    course = tmp_path / "course"
    for name in ("typo", "unsaved", "wrong", "gone"):
        assignment(course / name, RUN.replace("points = 2", "points = 7"))
    with Server(course):
        pass
    edit(course / "typo/assignment.toml", "points = 7", "points = ")
    (course / "unsaved/assignment.toml").unlink()
    write(course, {"wrong/solution.py": "def calc_score(", "new/assignment.toml": "format = "})
    shutil.rmtree(course / "gone")
    with Server(course) as server:
        student, teacher = server.user("s1"), server.user("t1")
        for name in ("typo", "unsaved", "wrong"):
            assert student.judged(RIGHT, name)["points"] == 7
            assert str(Message("server.last_good_version", name=name)) in teacher.get("/").words
        assert [student.send(RIGHT, name).status for name in ("gone", "new")] == [404, 404]
        assert "folder-problem" not in student.get("/").text
        assert problems(teacher) == ["new", "typo", "unsaved", "wrong"]

        edit(course / "typo/assignment.toml", "points = ", "points = 9")
        teacher.act("/assignments/typo/rejudge")
        assert problems(teacher) == ["new", "unsaved", "wrong"]
        assert student.judged(RIGHT + "\n", "typo")["points"] == 9
    assert "Traceback" not in server.log


def test_a_backup_holds_the_whole_course(tmp_path):
    course, backup, elsewhere = tmp_path / "course", tmp_path / "backup", tmp_path / "elsewhere"
    own = assignment(course / "hw", CHECK + RUN + HIDDEN, "# The teacher's comment.")
    write(own, {"student/handout.md": "# Read me", "student/data/big.txt": "0123456" * 400_000})
    (own / "student/link.txt").symlink_to(own / "solution.py")
    assignment(course / "shared", RUN.replace("small.csv", "../common.csv"))
    write(course, {"common.csv": table(5)})
    with Server(course) as server:
        student, teacher = server.user("s1"), server.user("t1")
        copy = next(server.data.rglob("hw/secret.csv"))
        spy = student.judged(f"def calc_score(groups):\n    return len(open({str(copy)!r}).read())")
        assert spy["verdict"] == "RE" and str(copy) in spy["feedback"]
        judge("backup", course, backup)

        withdrawn = server.user("s2")
        teacher.act(f"/people/{teacher.page_of('s2').rpartition('/')[2]}/access", withdraw="")
    assert query(server, [], "SELECT max(length(content)) FROM web_filepiece") == [(1 << 20,)]

    assert judge("restore", course, backup).returncode == 0
    with server:
        assert withdrawn.get("/account").status == 302
        assert withdrawn.get("/api/submissions/1").status == 401

    elsewhere.mkdir()
    assert judge("restore", elsewhere, backup).returncode == 0
    for name in ("assignment.toml", "secret.csv", "student/data/big.txt"):
        assert (elsewhere / "hw" / name).read_bytes() == (own / name).read_bytes()
    assert not (elsewhere / "hw/student/link.txt").exists()
    shutil.rmtree(course)
    with Server(elsewhere, roster=None) as moved:
        student = moved.user(token=student.token)
        assert student.judged(RIGHT)["number"] == 2
        assert student.judged(RIGHT, "shared")["points"] == 2
