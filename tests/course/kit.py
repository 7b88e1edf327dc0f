"""Small assignments and classes, for the tests of setting and grading."""

import csv
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from judge.course.assignment import read_assignment
from judge.course.grading.classroom import Classroom
from judge.course.grading.output_folder import OutputFolder
from tests.support import ROOT

EXAMPLES = ROOT / "docs" / "example-class"
FIXTURES = ROOT / "tests" / "course" / "fixtures"
RIGHT = (EXAMPLES / "student-02.py").read_text()
REVERSED = (EXAMPLES / "reversed-sign.py").read_text()
ZERO = (EXAMPLES / "always-zero.py").read_text()

CHECK = """
[[test]]
name = "Formula"
criterion = "info_gain"
points = 8
partial = { reversed_sign = 2 }
"""
RUN = """
[[test]]
name = "Run"
dataset = "small.csv"
folds = 2
points = 2
"""
HIDDEN = """
[[test]]
name = "Unseen"
dataset = "secret.csv"
hidden = true
seed = 987654
folds = 2
points = 5
"""


def table(rows_per_class):
    """A gap in x separates the classes, so any sound tree is right on every row."""
    rows = [f"{x + 1000 * (c == 'b')},{c}\n" for c in "ab" for x in range(rows_per_class)]
    return "x,class\n" + "".join(rows)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def assignment(folder, tests=CHECK + RUN, top=""):
    files = {
        "assignment.toml": f'format = 1\ntitle = "Gain"\nsolution = "solution.py"\n{top}\n{tests}',
        "solution.py": (EXAMPLES / "student-01.py").read_text(),
        "small.csv": table(6),
        "secret.csv": table(14),
    }
    return write(folder, files)


def edit(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode()))


def shorten_runs(folder):
    """Two small trees on heart in place of ten whole ones, where the precision does not matter."""
    for path in folder.glob("**/assignment.toml"):
        edit(path, 'dataset = "heart"', 'dataset = "heart"\nfolds = 2\nmin_samples_split = 100')


def rows(path, key="student"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def points(out):
    return {name: row["points"] for name, row in rows(out / "grades.csv").items()}


def grade_class(submissions="class", *, fresh=False, jobs=1, **options):
    """What `judge grade hw class --out out` does, as data."""
    out = OutputFolder(Path("out"))
    classroom = Classroom(read_assignment("hw"), Path(submissions), out.path, **options)
    return classroom.grade(out, jobs, fresh, lambda share: None)


def moved(graded):
    return [(change.student, change.before, change.after) for change in graded.changes]


def run(*command, **options):
    command = [str(part) for part in command]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def patched_judge(patch, *arguments, **options):
    """The real command, after some code that stands in for another kind of machine."""
    code = f"{patch}\nfrom judge.cli import main\nmain()"
    return run(sys.executable, "-c", code, *arguments, **options)


@contextmanager
def open_folder():
    """One that other users can enter, as they cannot pytest's own."""
    if os.geteuid() != 0:
        pytest.skip("only root can run submissions as another user")
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)
