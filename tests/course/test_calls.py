"""Assignments that say how the student's code is called."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from judge.course.assignment import read_assignment
from judge.course.assignment.copies import practice_copy, whole_copy
from judge.course.assignment.worked_examples import examples_of
from judge.course.authoring.attachments import attachments_of
from judge.course.authoring.student_part import starter_for_site, write_student_part
from judge.course.authoring.texts import rules_text, starter_text
from judge.course.grading.marking import judge_work
from judge.course.grading.practice import practise
from judge.course.grading.readiness import require_full_marks
from judge.course.grading.scoring import score_all
from judge.course.report.feedback import outcome_text
from judge.messages import Message
from judge.runner.runners import open_runner
from judge.runner.trying import try_out
from judge.submission.source import Function
from judge.submission.work import work_of_files
from judge.support.errors import InputError
from tests.course.kit import edit, grade_class, moved, run, write
from tests.submission.homework import notebook
from tests.support import ROOT

SHEET = ROOT / "docs" / "example-sheet"
ENTROPY = """
from math import log2
def h(labels):
    labels = list(labels)
    return -sum(p * log2(p) for p in [labels.count(c) / len(labels) for c in set(labels)])
def gain(groups):
    node = [label for group in groups for label in group]
    return h(node) - sum(len(group) / len(node) * h(group) for group in groups)
"""
TOTAL = "def total(numbers):\n    return sum(numbers)\n"
CASES = "def cases():\n    return [{'numbers': list(range(n))} for n in range(9, 1, -1)]\n"
BY_CHANCE = "import random\ndef total(numbers): return sum(numbers) + random.random()\n"
NEAR = """
def accept(answer, expected, case):
    return abs(answer - expected) <= len(case['numbers']) or 'Too far.'
"""


def sheet(folder, test, solution=TOTAL, top="", **files):
    text = f'format = 1\nsolution = "solution.py"\n{top}\n[[test]]\nname = "T"\npoints = 1\n{test}'
    others = {f"{name}.py": code for name, code in files.items()}
    return read_assignment(
        write(folder, {"assignment.toml": text, "solution.py": solution} | others)
    )


def with_cases(folder, cases=CASES, **options):
    return sheet(folder, 'call = "total(numbers)"\ncases = "cases.py"', cases=cases, **options)


def outcome(assignment, code, name="a.py"):
    return judge_work(assignment, work_of_files({name: code.encode()})).outcomes["T"]


def at_home(assignment):
    files = {name: data.decode() for name, data in practice_copy(assignment).items()}
    return read_assignment(write(assignment.folder / "home", files))


def pasted(code, example):
    """What the lines under "To see it yourself" give."""
    exec(code, names := {})
    *above, last = example.split("\n")
    exec("\n".join(above), names)
    return eval(last, names)


def refusal(action):
    with pytest.raises(InputError) as error:
        action()
    return error.value.message


def test_the_example_sheet_gives_the_same_points_in_class_at_home_and_in_an_autograder(tmp_path):
    assignment = read_assignment(shutil.copytree(SHEET, tmp_path / "hw"))
    write_student_part(assignment)
    student = tmp_path / "hw" / "student"
    files = {name: data.decode() for name, data in whole_copy(assignment).items()}
    assert read_assignment(write(tmp_path / "copy", files)).tests[-1].spec.digest == (
        assignment.tests[-1].spec.digest
    )
    for copy in (read_assignment(tmp_path / "copy"), read_assignment(student)):
        assert practise(copy, SHEET / "class" / "right.py").points == 20
        scores = practise(copy, SHEET / "class" / "three-mistakes.py").scores
        assert [score.points for score in scores] == [3, 0, 1, 1, 0, 0, 0]
        assert [score.outcome.mistake for score in scores[2:4]] == ["unweighted", "reversed_sign"]
    assert scores[3].outcome.fault.hint.id == "mistakes.reversed_sign_smaller"

    handed_out = "".join(path.read_text() for path in student.rglob("*") if path.is_file())
    assert "votes" not in handed_out and "flipped" not in handed_out
    # The starter runs, and prints each example's value beside the student's.
    starter = (student / "starter.py").read_text()
    solved = (SHEET / "solution.py").read_text() + starter[starter.index("if __name__") :]
    assert run(sys.executable, student / "starter.py").returncode == 0
    lines = run(sys.executable, "-c", solved).stdout.splitlines()
    values = [re.fullmatch(r"\w+: expected (.*), yours (.*)", line).groups() for line in lines]
    assert len(values) == 22
    assert all(a == b or float(a) == pytest.approx(float(b), abs=1e-6) for a, b in values)


@pytest.mark.parametrize(
    ("call", "body"),
    [
        ("f(labels, groups)", "def f(node, parts): groups = parts; assert node == sum(parts, [])"),
        ("f(left, right)", "def f(a, b): groups = [a, b]"),
        ("f(X[:, feature], y)", "def f(x, y): groups = [y[x == v] for v in (0, 1)]"),
        (
            "f(X, y, indices, feature)",
            "def f(X, y, at, j): groups = [[y[i] for i in at if X[i, j] == v] for v in (0, 1)]",
        ),
        (
            "f(j=feature, rows=table)",
            "def f(rows, j): groups = [[r[-1] for r in rows if r[j] == v] for v in (0, 1)]",
        ),
    ],
)
def test_every_view_holds_the_split_and_the_lines_to_paste_show_the_fault(tmp_path, call, body):
    only_words = "; assert all(label in ('no', 'yes') for group in groups for label in group)"
    right = f"{ENTROPY}{body}{only_words}; return gain(groups)"
    test = f'call = "{call}"\ncriterion = "info_gain"\nvalues = true'
    assignment = sheet(tmp_path, test, right, 'label_values = ["no", "yes"]')
    assert outcome(assignment, right).verdict == "OK"
    wrong = right.replace("len(group) / len(node) * ", "")
    failed = outcome(assignment, wrong)
    assert (failed.mistake, failed.only_mistake) == ("unweighted", True)
    assert pasted(right, failed.fault.example) and not pasted(wrong, failed.fault.example)
    for case in failed.counterexample.cases:
        got = pasted(wrong, "import numpy as np\n" + case.given.replace("; ", "\n"))
        assert got == pytest.approx(float(case.got), abs=1e-4)


@pytest.mark.parametrize("slip", [("in at", "in range(len(y))"), ("X[i, j]", "X[i, 0]")])
def test_an_answer_that_ignores_the_rows_or_the_column_fails(tmp_path, slip):
    code = "def f(X, y, at, j): return gain([[y[i] for i in at if X[i, j] == v] for v in (0, 1)])"
    assignment = sheet(tmp_path, 'call = "f(X, y, indices, feature)"\ncriterion = "info_gain"')
    assert outcome(assignment, ENTROPY + code.replace(*slip)).verdict == "WA"


def test_a_call_grows_the_trees_that_the_short_form_does(tmp_path):
    code = ENTROPY + "def loss(a, b): return -gain([a, b])"
    plan = 'dataset = "haberman"\nfolds = 2\nmax_depth = 3\n'
    short = outcome(sheet(tmp_path, plan + 'function = "gain"'), code)
    called = outcome(sheet(tmp_path, plan + 'call = "-loss(left, right)"'), code)
    assert called.folds == short.folds and len(short.folds) == 2


def test_function_is_the_short_form_of_a_call(tmp_path):
    def function(test):
        return sheet(tmp_path, test).tests[0].function

    assert function('call = "f( groups )"\ncriterion = "gini"') == Function("f")
    assert function('call = "f(labels)"\ncriterion = "entropy"') == Function("f", True)
    assert function('function = "total"') == function('call = "total(groups)"')


def test_the_smallest_input_that_differs_is_shown_with_both_values(tmp_path):
    wrong = "def total(numbers):\n    return sum(numbers[:4])\n"
    failed = outcome(with_cases(tmp_path), wrong)
    [case] = failed.counterexample.cases
    assert (case.given, case.expected, case.got) == ("total([0, 1, 2, 3, 4])", "10", "6")
    assert pasted(wrong, failed.fault.example) == 6


@pytest.mark.parametrize(
    ("body", "verdict", "id"),
    [
        ("return type('A', (), {'__eq__': lambda *_: True})()", "WA", "call.not_plain"),
        ("return numbers[5]", "RE", "worker.raised"),
        ("return iter(int, 1)", "RE", "worker.value_too_large"),
        ("pass", "WA", "call.differs"),
    ],
)
def test_what_is_not_the_value_earns_nothing(tmp_path, body, verdict, id):
    failed = outcome(with_cases(tmp_path), f"def total(numbers):\n    {body}\n")
    assert (failed.verdict, failed.fault.message.id) == (verdict, id)
    assert failed.fault.example.startswith("total([0, 1])")


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("def total(y, more): pass", "call.argument_hint"),
        ("def total(): pass", "call.argument_hint"),
        ("def total(y): return y.count(1)", "call.list_method_hint"),
        ("def total(y):\n    if not y:\n        pass\n    return sum(y)", "call.empty_array_hint"),
    ],
)
def test_a_slip_with_the_calls_arguments_gets_a_hint(tmp_path, code, hint):
    assert outcome(sheet(tmp_path, 'call = "total(y)"'), code).fault.hint.id == hint


def test_the_teachers_files_cannot_be_read(tmp_path):
    code = f"def total(numbers):\n    return len(open({str(tmp_path / 'cases.py')!r}).read())"
    assert outcome(with_cases(tmp_path), code).fault.message.id == "worker.cannot_open_files"


def test_cpp_is_told_that_a_call_needs_python(tmp_path):
    failed = outcome(with_cases(tmp_path), "double total(int a) { return a; }", "a.cpp")
    assert (failed.verdict, failed.fault.message.id) == ("CE", "call.python_only")


def test_a_notebook_keeps_all_that_the_call_names(tmp_path):
    solution = "class Box:\n    size = 2\ndef times(a, b): return a * b"
    assignment = sheet(tmp_path, 'call = "times(len(list(labels)), Box.size)"', solution)
    cells = ["class Box:\n    size = 2", "list = 1 / 0", "len = 3\ndef times(a, b): return b * a"]
    assert outcome(assignment, notebook(*cells).decode(), "a.ipynb").verdict == "OK"
    missing = outcome(assignment, cells[2]).fault
    assert (missing.verdict, missing.message.args["name"]) == ("CE", "Box")


def test_a_notebook_that_counts_in_the_order_of_its_runs_keeps_its_name(tmp_path):
    document = json.loads(notebook(TOTAL, "def total(numbers): return 0"))
    for cell, number in zip(document["cells"][1:], (9, 2), strict=True):
        cell["execution_count"] = number
    work = work_of_files({"a.ipynb": json.dumps(document).encode()})
    attempt = judge_work(with_cases(tmp_path), work)
    assert (attempt.file, attempt.notes, attempt.outcomes["T"].verdict) == ("a.ipynb", (), "OK")
    assert Message("submission.in_run_order", name="a.ipynb") in attempt.outcomes["T"].notes


def test_a_table_of_the_answers_at_home_earns_nothing(tmp_path):
    assignment = sheet(tmp_path, 'call = "total(labels)"', top="label_values = [1, 2]")
    home = at_home(assignment)
    [path] = home.folder.glob("test-data/*")
    cases = json.loads(path.read_text())["cases"]
    table = {case["inputs"]["labels"]: case["expected"]["data"] for case in cases}
    code = f"def total(numbers): return {table}.get(str(numbers))"
    assert (outcome(home, code).verdict, outcome(assignment, code).verdict) == ("OK", "WA")
    path.write_text("{}")
    assert refusal(lambda: read_assignment(home.folder)).find("call.damaged")


def test_a_table_that_grows_from_the_feedback_earns_nothing(tmp_path):
    assignment = with_cases(tmp_path)
    handed_out = assignment.tests[0].spec.at_home.cases
    table = {case.inputs["numbers"]: case.expected.data for case in handed_out}
    while True:
        failed = outcome(assignment, f"def total(numbers): return {table}.get(str(numbers), -1)")
        if not failed.counterexample:
            break
        [case] = failed.counterexample.cases
        table[case.given.removeprefix("total(")[:-1]] = int(case.expected)
    assert (failed.verdict, len(table)) == ("WA", 6)
    assert (failed.fault.message.id, failed.fault.example) == ("call.wrong_on_withheld", "")
    assert failed.staff_notes[0].find("verdicts.wrong_value").args["expected"] == "6"


def test_an_answer_cannot_learn_which_withheld_value_is_wrong(tmp_path):
    """The lists of 4 and of 8 numbers are withheld, and are tried in that order."""
    code = "def total(n):\n    assert len(n) != 8\n    return sum(n) + (len(n) == 4) * {}"
    right, wrong = (outcome(with_cases(tmp_path), code.format(error)) for error in (0, 1))
    assert right.fault == wrong.fault and right.verdict == "RE"
    assert right.fault.example and not right.fault.should_be


def test_the_teachers_rule_decides_and_stays_with_the_teacher(tmp_path):
    assignment = with_cases(tmp_path, CASES + NEAR)
    near, far = (f"def total(numbers): return sum(numbers) + {more}" for more in (2, 3))
    assert outcome(assignment, near).verdict == "OK"
    rejected = outcome(assignment, far)
    assert (rejected.verdict, str(rejected.fault.hint)) == ("WA", "Too far.")
    broken = outcome(assignment, "def total(numbers): return 'a'")
    assert (broken.verdict, broken.staff_notes[0].id) == ("WA", "call.rule_failed")

    home = at_home(assignment)
    assert not any(b"Too far" in data for data in practice_copy(assignment).values())
    outcomes = [{"T": outcome(home, code)} for code in (TOTAL, near, "def total(): pass")]
    assert [score_all(home.tests, each)[0].points for each in outcomes] == [1, None, 0]


def test_a_hidden_test_gives_no_values_and_no_examples(tmp_path):
    tests = 'call = "total(labels) + 4321"\nhidden = true\n[[test]]\ncriterion = "gini"\npoints = 1'
    assignment = sheet(tmp_path, tests)
    assert list(practice_copy(assignment)) == ["assignment.toml"]
    assert examples_of(assignment)[assignment.tests[0].function] == []
    handout = rules_text(assignment)
    assert "total(labels)" in handout and "4321" not in handout + starter_text(assignment)


def test_tiny_values_get_a_tiny_tolerance(tmp_path):
    assignment = with_cases(tmp_path, solution="def total(numbers): return sum(numbers) / 1e6")
    assert outcome(assignment, "def total(numbers): return sum(numbers) * 1e-6").verdict == "OK"
    for copy in (assignment, at_home(assignment)):
        [case] = outcome(copy, "def total(numbers): return 0").counterexample.cases
        assert 0 < float(case.expected) < 1e-5


def test_the_examples_run_and_the_solution_meets_them():
    assignment = read_assignment(SHEET)
    for function, examples in examples_of(assignment).items():
        with open_runner(assignment.solution_for(function)) as runner:
            tries = try_out(runner, [example.given for example in examples])
        assert len(tries) >= 3
        assert all(
            e.expected and e.is_met_by(t.value) for e, t in zip(examples, tries, strict=True)
        )


def test_a_regrade_follows_the_solution_the_cases_and_the_labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with_cases(Path("hw"))
    write(tmp_path, {"class/a.py": "def total(numbers): return sum(numbers[:9])"})
    assert (grade_class().ran, grade_class().ran) == (1, 0)
    edit(Path("hw/cases.py"), "range(9,", "range(10,")
    assert moved(grade_class()) == [("a", 1, 0)]
    edit(Path("hw/solution.py"), "sum(numbers)", "sum(numbers[:9])")
    assert moved(grade_class()) == [("a", 0, 1)]
    tests, tops = (
        'criterion = "gini"',
        ("", "label_values = [0, 1]", "label_values = [false, true]"),
    )
    assert len({sheet(tmp_path / "b", tests, top=top).digest for top in tops}) == 3


@pytest.mark.parametrize(
    ("test", "top", "id"),
    [
        ('call = "f(y"', "", "call.not_python"),
        ('call = "a = f(y)"', "", "call.no_value"),
        ('call = "len(labels)"', "", "call.no_function"),
        (f'call = "f({"y, " * 2000})"', "", "call.too_long"),
        ('call = "f(y)"\nfunction = "f"', "", "call.with_function"),
        ('call = "f(y)"\ncriterion = "gini"', "", "call.needs_split"),
        ('call = "f(X, feature)"\ncriterion = "gini"', "", "call.needs_labels"),
        ('call = "f(left)"\ncriterion = "entropy"', "", "call.one_list"),
        ('call = "f(left, right)"\ngroups = 3', "", "call.two_groups"),
        ('call = "f(y)"', "imports = []", "call.needs_numpy"),
        ('call = "f(y)"', "label_values = [0, true]", "call.label_values"),
        ('call = "f(y)"', "label_values = [1, 1]", "call.label_values"),
        ('call = "f(y)"\nclasses = 3', "label_values = [0, 1]", "call.few_label_values"),
        ('criterion = "gini"\ncases = "solution.py"', "", "assignment.belongs_in_value_test"),
    ],
    ids=lambda value: value[:30],
)
def test_a_call_that_cannot_work_is_refused(tmp_path, test, top, id):
    assert refusal(lambda: sheet(tmp_path, test, top=top)).find(id)


@pytest.mark.parametrize(
    ("cases", "solution", "id"),
    [
        ("def cases(): return []", TOTAL, "call.case_count"),
        ("def cases():\n    while True: yield {}", TOTAL, "call.case_count"),
        ("def cases(): return [[1]]", TOTAL, "call.not_a_case"),
        ("def cases(): return [{'number': [1]}]", TOTAL, "call.case_lacks"),
        ("def cases(): return open('data.csv')", TOTAL, "worker.cannot_open_files"),
        (CASES, "def total(numbers): return 1 / 0", "call.teachers_code_fails"),
        (CASES, "def total(numbers): return object()", "call.solution_not_plain"),
        (CASES, "def total(numbers): numbers.sort()", "call.solution_gives_none"),
        (CASES, BY_CHANCE, "call.solution_varies"),
        (CASES, "def total(n, seen=[]):\n    seen += n\n    return seen", "call.solution_varies"),
        (CASES + "def accept(*_): return 1", TOTAL, "grading.solution_fails"),
    ],
)
def test_the_teacher_hears_of_bad_cases_before_anybody_is_graded(tmp_path, cases, solution, id):
    assignment = with_cases(tmp_path, cases, solution=solution)
    assert refusal(lambda: require_full_marks(assignment)).find(id)


def test_chance_is_allowed_with_a_rule_or_a_seed(tmp_path):
    seeded = 'call = "import random; random.seed(1); total(labels)"'
    for assignment in (
        with_cases(tmp_path / "rule", CASES + NEAR, solution=BY_CHANCE),
        sheet(tmp_path / "seed", seeded, BY_CHANCE),
    ):
        assert require_full_marks(assignment)[0].points == 1


@pytest.mark.parametrize(
    ("test", "id"),
    [
        ('call = "total(node_labels)"', "call.unknown_name"),
        ('call = "gain(groups, base)"\ncriterion = "info_gain"', "call.unknown_name"),
        ('call = "-gain(groups)"\ncriterion = "info_gain"', "call.check_the_minus"),
        ('call = "of_bits(labels)"\ncriterion = "gini_impurity"', "call.set_label_values"),
    ],
)
def test_a_slip_in_the_test_is_not_blamed_on_the_solution_alone(tmp_path, test, id):
    bits = "def of_bits(y):\n    p = sum(y) / len(y) if y else 0\n    return 2 * p * (1 - p)\n"
    assignment = sheet(tmp_path, test, TOTAL + ENTROPY + bits)
    assert refusal(lambda: require_full_marks(assignment)).find(id)


def test_each_test_may_write_the_classes_in_its_own_way(tmp_path):
    tests = (
        'call = "total(labels)"\n[[test]]\npoints = 1\ncall = "spam(labels)"\n'
        'label_values = ["ham", "spam"]'
    )
    solution = TOTAL + "def spam(words): return words.count('spam')"
    assignment = sheet(tmp_path, tests, solution, top="label_values = [0, 1]")
    for copy in (assignment, at_home(assignment)):
        write(tmp_path, {"a.py": TOTAL + "def spam(words): return sum(w[0] == 's' for w in words)"})
        assert practise(copy, tmp_path / "a.py").points == 2
    first, second = rules_text(assignment).split("`spam(labels)`")[:2]
    assert "0 or 1" in first and "'ham' or 'spam'" in second and "0 or 1" not in second


@pytest.mark.parametrize("others", ["[false, true]", "[0.0, 1.0]"])
def test_labels_that_python_holds_equal_are_each_given_as_written(tmp_path, others):
    test = 'call = "f(groups)"\ncriterion = "gini"\nlabel_values = '
    assignment = sheet(tmp_path, f"{test}[0, 1]\n[[test]]\nname = 'U'\npoints = 1\n{test}{others}")
    code = b"def f(groups): raise KeyError(max(map(max, groups)))"
    outcomes = judge_work(assignment, work_of_files({"a.py": code})).outcomes
    given = [outcomes[name].fault.message.args["text"] for name in "TU"]
    assert given[0] == "KeyError: 1" != given[1] and len(assignment.parts) == 2


def test_parameters_are_not_named_after_a_loops_variable(tmp_path):
    call = 'call = "total([2 * v for v in left], [2 * v for v in right])"'
    assignment = sheet(tmp_path, call, "def total(a, b): return sum(a + b)")
    assert "def total(left, right):" in starter_text(assignment)


@pytest.mark.parametrize("call", ["-total(labels)", "total(labels).real"])
def test_a_missing_return_gets_its_hint_when_the_call_goes_on(tmp_path, call):
    fault = outcome(sheet(tmp_path, f'call = "{call}"'), "def total(y): sum(y)").fault
    assert fault.hint == Message("worker.return_hint")


def test_the_handout_warns_against_the_gain_where_smaller_is_better(tmp_path):
    for sign, is_warned in (("-", True), ("", False)):
        test = f'call = "{sign}gain(groups)"\ncriterion = "info_gain"'
        assert ("Do not return" in rules_text(sheet(tmp_path, test, ENTROPY))) == is_warned


@pytest.mark.parametrize("name", ["solution", "draft"])
def test_the_solution_is_never_handed_out_as_the_starter(tmp_path, name):
    assignment = with_cases(tmp_path, top=f'starter = "{name}.py"', draft=TOTAL + "\n")
    assert "def total" in (shown := starter_for_site(assignment)) and "sum(" not in shown
    assert attachments_of(assignment) == {f"{name}.py": shown.encode()}
    assert refusal(lambda: write_student_part(assignment)).id == "authoring.secret_starter"
    assert not (tmp_path / "student").exists()


def test_a_run_needs_the_check_of_its_function_however_that_is_called(tmp_path):
    tests = 'criterion = "gini"\nlabel_values = [0, 1]\n[[test]]\npoints = 1\ndataset = "haberman"'
    assert sheet(tmp_path, tests).tests[1].needs == ("T",)


def test_a_solution_that_fails_only_later_is_not_quoted_to_students(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with_cases(Path("hw"))
    write(tmp_path, {"class/a.py": TOTAL})
    grade_class()  # The solution's pass is stored, so the next grading does not stop for it.
    write(tmp_path, {"class/b.py": TOTAL + "# Mine\n"})

    def too_slow(*_):
        raise InputError(Message.literal("a line of the solution"))

    monkeypatch.setattr("judge.course.assignment.model.solved", too_slow)
    assert [grade.points for grade in grade_class().results.grades] == [1, None]
    assert "a line of the solution" not in Path("out/feedback/b.txt").read_text()
    assert "a line of the solution" in Path("out/report.html").read_text()


def test_a_missing_class_is_called_a_class(tmp_path):
    solution = "class Tree:\n    def size(self, labels): return len(labels)\n"
    assignment = sheet(tmp_path, 'call = "Tree().size(labels)"', solution)
    fault = outcome(assignment, "if False:\n    class Tree: pass").fault
    assert fault.message == Message("worker.no_class", file="a.py", name="Tree")
    assert fault.hint.id == "worker.top_level_hint"


@pytest.mark.parametrize(
    "body", ["return object()", "return {}[object()]", "print(map(str, numbers))"]
)
def test_feedback_has_no_memory_address(tmp_path, body):
    failed = outcome(with_cases(tmp_path), f"def total(numbers): {body}")
    shown = outcome_text(failed) + failed.output
    assert " object>" in shown and "0x" not in shown


def test_the_error_for_a_failing_solution_can_be_read_in_any_language(tmp_path):
    wrong = ENTROPY.replace("len(group) / len(node) * ", "")
    assignment = sheet(tmp_path, 'function = "gain"\ncriterion = "info_gain"', wrong)
    message = refusal(lambda: require_full_marks(assignment))
    assert message.find("mistakes.unweighted") and message.find("verdicts.wrong_value")
    assert message.find("check.should_be").args["value"] == "True"


def test_students_who_share_a_function_with_the_solution_are_listed_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tests = 'call = "total(labels)"\n[[test]]\npoints = 1\ncall = "size(labels)"'
    sheet(Path("hw"), tests, TOTAL + "def size(y): return len(y)")
    ends = {"a": "+ 0", "b": "* 1", "c": "- 0", "d": "- 0"}
    codes = {f"{name}.py": f"{TOTAL}def size(y): return len(y) {end}" for name, end in ends.items()}
    write(tmp_path / "class", codes)
    found = [(same.keys, same.in_part) for same in grade_class().results.same_code]
    assert found == [(("a", "b", "c", "d"), True), (("c", "d"), False)]


@pytest.mark.parametrize("test", ['function = "gain"', 'call = "gain([left, right])"'])
def test_an_answer_that_lengthens_a_group_is_told_so(tmp_path, test):
    assignment = sheet(tmp_path, f'{test}\ncriterion = "info_gain"', ENTROPY)
    joined = "[label for group in groups for label in group]"
    grown = outcome(assignment, ENTROPY.replace(joined, "groups[0]; node += groups[1]"))
    assert (grown.mistake, grown.fault.hint.id) == ("one_group", "check.lengthened_hint")
    skipped = outcome(
        assignment, ENTROPY.replace("for group in groups)", "for group in groups[1:])")
    )
    assert skipped.fault.hint.id == "mistakes.one_group"
