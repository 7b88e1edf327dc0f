"""A teacher's own criterion, and the default that asks for the handout's values."""

import json

import pytest

from judge.course.assignment import read_assignment
from judge.course.assignment.worked_examples import examples_of
from judge.course.grading.marking import judge_work
from judge.course.grading.readiness import lookalike_warnings
from judge.course.grading.scoring import score_all
from judge.submission.work import work_of_files
from tests.course.kit import shorten_runs, write
from tests.support import judge

IMPURITY = """
def tsallis(labels):
    return 2 * (sum((labels.count(c) / len(labels)) ** 0.5 for c in set(labels)) - 1)
"""
GAIN = """
def calc_score(groups):
    node = sum(groups, [])
    return tsallis(node) - sum(len(g) / len(node) * tsallis(g) for g in groups if g)
"""
ENTROPY = """
from math import log
def tsallis(labels):
    return -sum(p * log(p, 2) for p in [labels.count(c) / len(labels) for c in set(labels)])
"""
GINI = "def tsallis(labels): return 2 * labels.count(1) * labels.count(-1) / len(labels) ** 2"
CHI_SQUARE = """
def calc_score(groups):
    node = sum(groups, [])
    cells = [(g.count(c), len(g) * node.count(c) / len(node)) for g in groups for c in set(node)]
    return sum((seen - expected) ** 2 / expected for seen, expected in cells if expected)
"""


def new(folder, code=None):
    own = ["--criterion", write(folder, {"own.py": code}) / "own.py"] if code else []
    done = judge("new", folder / "hw", *own)
    assert done.returncode == 0, done.stderr
    shorten_runs(folder / "hw")
    return read_assignment(folder / "hw"), read_assignment(folder / "hw" / "student"), done


def scores(assignment, code):
    outcomes = judge_work(assignment, work_of_files({"a.py": code.encode()})).outcomes
    return score_all(assignment.tests, outcomes)


def points(assignment, code):
    return [score.points for score in scores(assignment, code)]


@pytest.mark.parametrize("own", [IMPURITY, IMPURITY + GAIN], ids=["impurity", "split score"])
def test_it_has_examples_practice_and_hints(tmp_path, own):
    assignment, home, _ = new(tmp_path, own)
    [examples] = examples_of(assignment).values()
    # By hand: an even node has 2 × (√2 − 1), and pure groups have 0.
    assert examples[0].expected.data == pytest.approx(0.828427)
    assert "0.8284" in (home.folder / "handout.md").read_text()
    assert not any("** 0.5" in p.read_text() for p in home.folder.rglob("*") if p.is_file())
    assert not lookalike_warnings(assignment)
    assert points(assignment, (assignment.folder / "solution.py").read_text()) == [6, 2, 2]

    slips = {
        "unweighted": ("len(g) / len(node) * ", ""),
        "swapped_weights": ("len(g) / len(node) *", "(1 - len(g) / len(node)) *"),
        "reversed_sign": ("tsallis(node) - ", ""),
        "empty_group_error": (
            "tsallis(g) for g in groups if g",
            "tsallis(g) + 0 / len(g) for g in groups",
        ),
    }
    copy = home if own == IMPURITY else assignment
    assert points(copy, IMPURITY + GAIN) == [6, 2, 2]
    for mistake, slip in slips.items():
        outcome = scores(copy, IMPURITY + GAIN.replace(*slip))[0].outcome
        assert (outcome.mistake, outcome.only_mistake) == (mistake, True)
    assert scores(copy, ENTROPY + GAIN)[0].outcome.mistake == "other_criterion"


def test_a_table_of_the_values_at_home_earns_nothing(tmp_path):
    assignment, home, _ = new(tmp_path, IMPURITY)
    measured = home.tests[0].spec.criterion
    table = dict(zip(map(str, measured.probes.counts.tolist()), measured.scores, strict=True))
    counts = "str([[g.count(-1), g.count(1)] for g in groups])"
    code = f"TABLE = {json.dumps(table)}\ndef calc_score(groups): return TABLE.get({counts}, 0)"
    assert points(home, code)[:2] == [6, 2]
    assert points(assignment, code) == [0, 0, 0]


def test_a_call_that_takes_one_list_is_held_to_the_impurity_itself(tmp_path):
    test = 'call = "f(y.tolist())"\ncriterion = "tsallis.py"\npoints = 1'
    text = f"format = 1\nlabel_values = [0, 1]\n[[test]]\n{test}"
    assignment = read_assignment(write(tmp_path, {"assignment.toml": text, "tsallis.py": IMPURITY}))
    assert points(assignment, IMPURITY + "f = tsallis") == [1]
    [halved] = scores(assignment, IMPURITY + "def f(y): return tsallis(y) / 2")
    assert (halved.points, halved.outcome.mistake) == (0, "scaled_values")


def test_gini_does_not_earn_all_the_points_of_chi_square_and_the_teacher_is_told(tmp_path):
    assignment, _, done = new(tmp_path, CHI_SQUARE)
    [warning] = lookalike_warnings(assignment)
    assert warning.find("check.ranks_alike").args["criterion"].id == "criteria.gini"
    assert str(warning) in done.stderr
    assert points(assignment, CHI_SQUARE) == [6, 2, 2]
    ranking, values, _ = scores(assignment, GINI + GAIN)
    assert (ranking.points, values.points) == (6, 0)
    assert [note.id for note in ranking.outcome.staff_notes] == ["check.ranks_alike"]
    assert not any(note.id == "check.ranks_alike" for note in ranking.outcome.notes)


def test_nothing_is_written_for_a_criterion_that_is_refused(tmp_path):
    write(tmp_path, {"own.py": "def a(x): return 1\ndef b(x): return 2"})
    assert judge("new", tmp_path / "hw", "--criterion", tmp_path / "own.py").returncode == 2
    assert not (tmp_path / "hw").exists()


def test_the_default_gives_full_points_only_to_the_formula_in_the_handout(tmp_path):
    assignment, _, _ = new(tmp_path)
    assert points(assignment, ENTROPY.replace("log(p, 2)", "log(p)") + GAIN) == [6, 2, 2]
    for wrong in ("if g) / len(groups)", "if g)"):
        code = ENTROPY + GAIN.replace("tsallis(node) ", "").replace("if g)", wrong)
        ranking, values, run = scores(assignment, code)
        assert (ranking.points, values.points, run.points) == (6, 0, 2)
        [case] = values.outcome.counterexample.cases
        assert (case.expected, float(case.got)) == ("1.0000", 0)
    write(tmp_path, {"gini.py": GINI + GAIN})
    feedback = judge("grade", tmp_path / "hw" / "student", tmp_path / "gini.py").stdout
    assert feedback.count("calc_score([[") == 2  # One comparison, though two tests found it.
    halved = GAIN.replace("return ", "return (").replace("if g)", "if g)) / len(groups)")
    assert points(assignment, ENTROPY + halved) == [6, 0, 2]


def test_feedback_has_no_value_that_students_lack_at_home(tmp_path):
    """Nodes of 10 rows are withheld, and those of 11 are not."""
    assignment, _, _ = new(tmp_path, IMPURITY)

    def checks(sizes):
        code = IMPURITY + GAIN.replace("return", f"return 0 if len(node) in {sizes} else")
        return [score.outcome for score in scores(assignment, code)[:2]]

    for failed in checks([10]):
        assert (failed.fault.message.id, failed.fault.example) == ("call.wrong_on_withheld", "")
        assert not failed.counterexample and not failed.notes
        assert failed.staff_notes[0].id == "verdicts.wrong_value"
    for failed in checks([10, 11]):
        assert {sum(map(len, eval(case.given))) for case in failed.counterexample.cases} == {11}
