"""The teacher's own code travels with an assignment, and no submission can reach it."""

import shutil

from tests.course.kit import edit, write
from tests.web.kit import Server, until

TESTS = """
format = 1
solution = "solution.py"
[[test]]
call = "double(number)"
cases = "private/cases.py"
points = 1
[[test]]
call = "cube(labels)"
criterion = "cubes.py"
points = 2
"""
CUBES = "def cube(y): return 1 - sum((y.count(c) / len(y)) ** 4 for c in set(y))\n"
RIGHT = CUBES + "def double(number): return 2 * number\n"


def test_cases_and_a_criterion_are_served_from_the_snapshot_and_rejudged(tmp_path):
    cases = "def cases(): return [{'number': n} for n in range(4)]"
    files = {"solution.py": RIGHT, "cubes.py": CUBES, "private/cases.py": cases}
    folder = write(tmp_path / "course" / "hw", files | {"assignment.toml": TESTS})
    with Server(folder.parent) as server:
        student, teacher = server.user("s1"), server.user("t1")
        attempt = student.submit(RIGHT.replace("2 * number", "2 * number % 10"))
        assert student.wait(attempt)["points"] == 3

        edit(folder / "private/cases.py", "range(4)", "range(7)")
        teacher.act("/assignments/hw/rejudge")
        until(lambda: student.look(attempt)["points"] == 2)
        assert "double(6)" in student.get(f"/attempts/{attempt}").words

        copy = next(server.data.rglob("cases.py"))
        spy = student.judged(f"def double(number): return open({str(copy)!r}).read()")
        assert spy["points"] == 0 and "range(" not in spy["feedback"]
    shutil.rmtree(folder / "private")
    (folder / "cubes.py").unlink()
    with server:
        assert server.user("s2").judged(RIGHT)["points"] == 3
