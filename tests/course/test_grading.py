"""The parts of grading that need no submission to run. tests/cli/test_grade.py has the whole."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from judge.course.assignment import read_assignment
from judge.course.grades import Outcome, Override, Results
from judge.course.grading import marking
from judge.course.grading.batch import Batch
from judge.course.grading.changes import find_changes
from judge.course.grading.overrides import read_overrides
from judge.course.grading.scoring import JudgedAttempt, make_grade
from judge.course.grading.store import FILE_NAME, open_store
from judge.course.handins import Student, open_download
from judge.course.report.feedback import comment_text, feedback_text, full_text
from judge.course.report.grades_page import histogram
from judge.course.report.results_json import read_results
from judge.messages import Message
from judge.support.errors import InputError
from judge.verdicts import Verdict
from judge.verdicts.result import Result
from tests.course.kit import CHECK, FIXTURES, HIDDEN, RIGHT, RUN, assignment, write
from tests.raising import raises

OK, WA, TLE = Outcome(Verdict.OK), Outcome(Verdict.WA), Outcome(Verdict.TLE)
STUDENT = Student(key="s", name="s")


def grade_of(folder, tests, outcomes, top=""):
    read = read_assignment(assignment(folder, tests, top))
    return make_grade(read, STUDENT, [JudgedAttempt(outcomes=outcomes)])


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
    grade = make_grade(
        read, STUDENT, [JudgedAttempt(problem=Message.literal("EIO"), read_failed=True)]
    )
    assert [grade.points, *(score.points for score in grade.scores)] == [None] * 3


@pytest.mark.parametrize(("only", "points"), [(True, 2), (False, 0)])
def test_partial_credit_is_for_an_only_mistake(tmp_path, only, points):
    reversed_sign = Outcome(Verdict.WA, mistake="reversed_sign", only_mistake=only)
    assert grade_of(tmp_path, CHECK, {"Formula": reversed_sign}).points == points


def test_a_test_that_earns_nothing_is_never_called_ok(tmp_path):
    outcomes = {"Formula": WA, "Run": Outcome(Verdict.OK, 99.0), "Unseen": OK}
    text = feedback_text("Gain", grade_of(tmp_path, CHECK + RUN + HIDDEN, outcomes))
    assert "Formula" in text.splitlines()[-1] and "OK" not in text


@pytest.mark.parametrize("opt_in", ["", "show_precision = true"])
def test_a_hidden_precision_is_shown_only_if_the_teacher_says_so(tmp_path, opt_in):
    outcomes = {"Unseen": Outcome(Verdict.OK, 43.21)}
    grade = grade_of(tmp_path, HIDDEN + "min_precision = 56.78\n" + opt_in, outcomes)
    for text in (feedback_text("Gain", grade), comment_text(grade)):
        assert "WA" in text and "56.78" not in text
        assert ("43.21" in text) == bool(opt_in)
    assert "56.78" in full_text("Gain", grade)


def batch_with(folder, monkeypatch, tests, answer):
    """Judge a.py and b.py twice, with `answer` in place of running a test."""
    monkeypatch.setattr(marking, "run_test", lambda run, spec: (answer(run.name, spec), Result()))
    read = read_assignment(assignment(folder, tests))
    handins = open_download(write(folder / "class", {"a.py": RIGHT, "b.py": RIGHT})).handins
    with open_store(folder) as store:
        rounds = [Batch(read, store).judge(handins) for _ in range(2)]
    return [[make_grade(read, STUDENT, each).points for each in judged] for judged in rounds]


@pytest.mark.parametrize(
    ("faults", "points", "runs"), [(0, [8, 8], 1), (1, [8, 8], 2), (2, [None, 8], 3)]
)
def test_only_the_judges_own_fault_is_tried_again(tmp_path, monkeypatch, faults, points, runs):
    order = []

    def answer(name, spec):
        order.append(name)
        if name == "a.py" and order.count(name) <= faults:
            raise OSError("no more processes")
        return OK if name == "a.py" else TLE

    assert batch_with(tmp_path, monkeypatch, CHECK, answer) == [[each, 0] for each in points]
    assert order == ["a.py", "b.py", *["a.py"] * (runs - 1)]


def test_hidden_tests_wait_for_everybodys_visible_ones(tmp_path, monkeypatch):
    order = []

    def answer(name, spec):
        order.append((name, hasattr(spec, "dataset")))
        return OK

    assert batch_with(tmp_path, monkeypatch, HIDDEN + CHECK, answer)[0] == [13, 13]
    assert order == [("a.py", False), ("b.py", False), ("a.py", True), ("b.py", True)]


@pytest.mark.parametrize("row", ["{", "[]", '{"verdict": "?"}', b"\xff", 7, None])
def test_what_is_damaged_in_the_store_is_worked_out_again(tmp_path, row):
    with open_store(tmp_path) as store:
        store.put({"key": OK})
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:
        database.execute("UPDATE records SET json = ?", [row or "{}"])
    if row is None:
        (tmp_path / FILE_NAME).write_text("not a database" * 100)
    with open_store(tmp_path) as store:
        assert store.get("key", Outcome) is None
        store.put({"key": WA})
        assert store.get("key", Outcome) == WA


def test_results_of_format_1_open_whole():
    results = read_results(FIXTURES / "results-1.json")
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


def test_a_lost_grade_is_listed_before_falls_and_rises():
    before = read_results(FIXTURES / "results-1.json")
    absent, low, high = before.grades
    grades = replace(absent, override=None), replace(low, override=Override(3, "Appeal"))
    changes = find_changes(before, replace(before, grades=grades))
    assert [(*change[:3], change.why.id) for change in changes] == [
        (high.student, 12, None, "moves.gone"),
        (absent.student, 5, 0, "moves.override_removed"),
        (low.student, 2, 3, "moves.override_set"),
    ]


def typed(folder, cell, total=10, last=None, now=None):
    write(folder, {"o.csv": f'student,points,reason\ns,"{cell}",Appeal\n'})
    if last:
        last = Results(title="", tests=(last.scores[0].test,), grades=(last,), confinement="")
    return read_overrides(folder / "o.csv", total, lambda _: STUDENT, last, {STUDENT: now})[STUDENT]


@pytest.mark.parametrize("cell", ["", "ten", "75%", "9%", "75", "+75", "nan", "++1", "1 of"])
def test_an_override_that_is_no_grade_is_refused(tmp_path, cell):
    with raises(InputError, "overrides.bad_points", total="10"):
        typed(tmp_path, cell)


@pytest.mark.parametrize(
    ("cell", "failed", "passed"),
    [("7,5", 7.5, 7.5), ("7/8", 7, 7), ("+2", 2, 10), ("-1.5", 0, 6.5), ("Plus 1", 1, 9)],
)
def test_a_relative_override_follows_the_tests(tmp_path, cell, failed, passed):
    grades = [grade_of(tmp_path, CHECK, {"Formula": outcome}) for outcome in (WA, OK)]
    override = typed(tmp_path, cell, total=8)
    assert [replace(grade, override=override).points for grade in grades] == [failed, passed]
    assert typed(tmp_path, override.text, total=8) == override


def test_a_changed_total_under_an_override_is_asked_about(tmp_path):
    last = replace(grade_of(tmp_path, CHECK, {"Formula": WA}), override=Override(8, "Appeal"))
    for cell in ("8", "8 of 8"):
        with raises(InputError, "overrides.other_total", text="8 of 8", total="18"):
            typed(tmp_path, cell, total=18, last=last)
    assert typed(tmp_path, "8 of 18", total=18, last=last).points == 8
    assert typed(tmp_path, "18", total=18, last=last).points == 18


def test_an_override_and_a_new_total_in_one_regrade_are_asked_about_too(tmp_path):
    last = grade_of(tmp_path, CHECK, {"Formula": WA})
    with raises(InputError, "overrides.other_total", text="8 of 8", total="18"):
        typed(tmp_path, "8", total=18, last=last)
    assert typed(tmp_path, "15", total=18, last=last).points == 15


def test_a_plus_sign_that_a_spreadsheet_dropped_is_asked_about(tmp_path):
    last = replace(grade_of(tmp_path, CHECK, {"Formula": OK}), override=typed(tmp_path, "+2"))
    with raises(InputError, "overrides.lost_sign", points="2"):
        typed(tmp_path, "2", total=8, last=last)


def test_a_new_bare_number_is_asked_about_if_it_could_be_a_bonus_and_lowers_the_grade(tmp_path):
    full, zero = (grade_of(tmp_path, CHECK, {"Formula": each}) for each in (OK, WA))
    with raises(InputError, "overrides.lost_sign", points="2", text="2 of 8"):
        typed(tmp_path, "2", total=8, now=full)
    recorded = replace(full, override=Override(2, "Appeal"))
    clear = [("2 of 8", full, None), ("2", zero, None), ("2", full, recorded), ("7", full, None)]
    reversed_sign = Outcome(Verdict.WA, mistake="reversed_sign", only_mistake=True)
    clear.append(("7", grade_of(tmp_path, CHECK, {"Formula": reversed_sign}), None))
    for cell, now, last in clear:
        assert not typed(tmp_path, cell, 8, last, now).relative


def test_overrides_as_a_spreadsheet_saves_them(tmp_path):
    write(tmp_path, {"o.csv": "Appeals;;\r\nReason;Student;Points\r\n;;\r\nLate, ill; a ;7,5\r\n"})
    found = read_overrides(tmp_path / "o.csv", 10, lambda _: STUDENT, None, {})
    assert found == {STUDENT: Override(7.5, "Late, ill", out_of=10)}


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
