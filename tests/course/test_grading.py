"""The parts of grading that need no submission to run. tests/cli/test_grade.py has the whole."""

import random
import re
from dataclasses import replace

import pytest

from judge.course.assignment import read_assignment
from judge.course.grades import Outcome, Override
from judge.course.gradescope.results import Settings, graded
from judge.course.grading import batch
from judge.course.grading.fingerprints import Fingerprints
from judge.course.grading.moves import find_moves
from judge.course.grading.overrides import Roster, read_overrides
from judge.course.grading.plagiarism import copy_flags
from judge.course.grading.scoring import make_grade
from judge.course.grading.store import FILE_NAME, open_store
from judge.course.handins import Student, Work, collect
from judge.course.report.feedback import comment_text, feedback_text, full_text
from judge.course.report.results_json import read_results, results_text
from judge.course.report.summary import histogram
from judge.submission.source import Submission, read_submission
from judge.support.errors import InputError
from judge.verdicts import Verdict
from tests.course.kit import CHECK, EXAMPLES, FIXTURES, HIDDEN, RUN, assignment, write
from tests.support import SUBMISSIONS

OK, TLE = Outcome(Verdict.OK), Outcome(Verdict.TLE)
STUDENT = Student(key="s", name="s")


def grade_of(folder, tests, outcomes, top=""):
    return make_grade(read_assignment(assignment(folder, tests, top)), STUDENT, Work(), outcomes)


@pytest.mark.parametrize(
    ("rule", "precision", "points"),
    [
        ("", 1.0, 10),
        ("min_precision = 70", 70.0, 10),
        ("min_precision = 70", 69.99, 8),
        ("exact_precision = 72.1", 72.10, 10),
        ("exact_precision = 72.1", 72.11, 8),
    ],
)
def test_precision_rules(tmp_path, rule, precision, points):
    outcomes = {"Formula": OK, "Run": Outcome(Verdict.OK, precision)}
    grade = grade_of(tmp_path, CHECK + RUN + rule, outcomes)
    assert (grade.points, grade.verdict) == (points, Verdict.OK if points == 10 else Verdict.WA)


@pytest.mark.parametrize(("needs", "points"), [("", 0), ("needs = []", 2)])
def test_a_run_waits_for_the_check_unless_told_not_to(tmp_path, needs, points):
    outcomes = {"Formula": Outcome(Verdict.WA), "Run": Outcome(Verdict.OK, 99.0)}
    assert grade_of(tmp_path, RUN + needs + CHECK, outcomes).points == points


def test_an_unreadable_file_is_no_zero(tmp_path):
    read = read_assignment(assignment(tmp_path))
    grade = make_grade(read, STUDENT, Work(reason="Disk error.", read_failed=True), {})
    assert [grade.points, *(score.points for score in grade.scores)] == [None] * 3
    assert graded(read, grade, Settings("visible", False))["extra_data"] == {"verdict": "IE"}


@pytest.mark.parametrize("opt_in", ["", "show_precision = true"])
def test_nothing_of_a_hidden_outcome_reaches_the_student(tmp_path, opt_in):
    secret = Outcome(Verdict.OK, 43.21, "SECRET", "SECRET", "SECRET", "SECRET")
    grade = grade_of(tmp_path, HIDDEN + "min_precision = 56.78\n" + opt_in, {"Unseen": secret})
    grade = replace(grade, flags=("SECRET",))
    online = graded(read_assignment(tmp_path), grade, Settings("visible", False))
    for text in (feedback_text("Gain", grade), comment_text(grade), str(online)):
        assert "Unseen (hidden): 0 of 5 points, WA" in text
        assert "SECRET" not in text and "56.78" not in text
        assert ("43.21" in text) == bool(opt_in)
    assert "SECRET" in full_text("Gain", grade)


@pytest.mark.parametrize(("second", "points", "calls"), [(OK, 8, 2), (TLE, 0, 2), (None, None, 4)])
def test_a_doubtful_verdict_is_tried_again_after_the_rest(
    tmp_path, monkeypatch, second, points, calls
):
    order = []

    def examine(assignment, submission, known):
        order.append(submission.entry)
        if order == ["a.py"] or submission.entry == "b.py":
            return {"Formula": TLE if submission.entry == "a.py" else OK}
        if second is None:
            raise OSError("no more processes")
        return {"Formula": second}

    monkeypatch.setattr(batch, "examine", examine)
    monkeypatch.setattr("logging.Logger.setLevel", lambda *_: None)
    read = read_assignment(assignment(tmp_path, CHECK))
    handins = collect(write(tmp_path / "class", {"a.py": "", "b.py": ""}))
    with open_store(tmp_path) as store:
        for _ in range(2):  # Only the judge's own fault is run again the second time.
            grades = batch.Batch(read, Fingerprints(read, ""), store).grade(handins, 1, float)
            assert [grade.points for grade in grades] == [points, 8]
    assert order == ["a.py", "b.py", *["a.py"] * (calls - 1)]


def test_a_damaged_store_is_named(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 100)
    with pytest.raises(InputError, match="damaged; delete it"), open_store(tmp_path):
        pass


def test_results_of_format_1_open_whole():
    results = read_results((FIXTURES / "results-1.json").read_bytes())
    grades = {grade.student: grade for grade in results.grades}
    assert {name: grade.points for name, grade in grades.items()} == {
        "no-code": 5,
        "reversed-sign": 2,
        "student-02": 12,
    }
    assert grades["no-code"].override == Override(5, "Handed in on paper")
    assert grades["reversed-sign"].scores[0].outcome.mistake == "reversed_sign"
    assert grades["student-02"].scores[1].outcome.precision == 72.06
    assert [test.hidden for test in results.tests] == [False, False, True]
    assert read_results(results_text(results).encode()) == results


def test_a_lost_grade_is_listed_before_falls_and_rises():
    before = read_results((FIXTURES / "results-1.json").read_bytes())
    absent, low, high = before.grades
    grades = replace(absent, override=None), replace(low, override=Override(3, "Appeal"))
    assert find_moves(before, replace(before, grades=grades)) == [
        (high.student, 12, None, "no longer among the hand-ins"),
        (absent.student, 5, 0, "the override was removed"),
        (low.student, 2, 3, "an override was set: Appeal"),
    ]


@pytest.mark.parametrize("cell", ["", "ten", "7/10", "75%", "9%", "-1", "75", "nan"])
def test_an_override_that_is_no_plain_grade_is_refused(tmp_path, cell):
    write(tmp_path, {"o.csv": f"student,points,reason\na,{cell},Appeal\n"})
    with pytest.raises(InputError, match="row for a: points must be a number out of 10"):
        read_overrides(tmp_path / "o.csv", 10)


def test_overrides_as_a_spreadsheet_saves_them(tmp_path):
    write(tmp_path, {"o.csv": "Appeals;;\r\nReason;Student;Points\r\n;;\r\nLate, ill; a ;7,5\r\n"})
    assert read_overrides(tmp_path / "o.csv", 10) == {"a": Override(7.5, "Late, ill")}


def test_namesakes_are_told_apart_by_id():
    twins = [Student(key=f"canvas-{n}", name="twin", platform_id=str(n)) for n in (1, 2)]
    roster = Roster([*twins, Student(key="007", name="007")])
    assert roster.get("2") == roster.get("Twin (canvas-2)") == twins[1]
    assert roster.get("7").key == "007"
    with pytest.raises(InputError, match="give an id instead: canvas-1, canvas-2"):
        roster.get("twin")


@pytest.mark.parametrize(
    "path", sorted(set(SUBMISSIONS.rglob("*.py")) - {SUBMISSIONS / "starter.py"})
)
def test_a_disguised_copy_of_a_shipped_submission_is_flagged(path):
    code = re.sub(r'(?s)""".*?"""|#[^\n]*| -> float|: list\[list\[int\]\]', "", path.read_text())
    code = "# My own work\n" + re.sub(r"\b(group|size|table|gain|counts)\b", r"my_\1", code)
    [flag] = copy_flags(Submission("a.py", "a.py", {"a.py": code.encode()}), None)
    assert flag.endswith(f"submissions/{path.relative_to(SUBMISSIONS).as_posix()}.")


def test_independent_work_is_not_flagged_but_the_teachers_solution_is():
    solution = EXAMPLES / "student-01.py"
    paths = [*EXAMPLES.glob("*.py"), SUBMISSIONS / "starter.py"]
    assert [path for path in paths if copy_flags(read_submission(path), solution)] == [solution]


def test_a_histogram_counts_everyone_in_a_few_bars():
    generator = random.Random(6)
    for _ in range(200):
        top = generator.choice([0, 0.3, 1, 10, 12, 100, 1e6])
        values = [round(generator.uniform(0, top), 2) for _ in range(generator.randint(1, 20))]
        bars = histogram([(value, False) for value in values], min(values), max(values))
        edges = [float(bar.label) for bar in bars] + [float("inf")]
        assert len(bars) <= 13
        for bar, low, high in zip(bars, edges, edges[1:], strict=False):
            assert bar.others == sum(low <= value < high for value in values)
