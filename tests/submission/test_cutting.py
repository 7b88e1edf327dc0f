"""What a function needs is kept, and nothing around it costs anything."""

import json
import random

import pytest

import judge
from judge.messages import Message
from judge.runner.code_text import readable_files
from judge.runner.limits import Limits
from judge.submission import source_text
from judge.submission.cutting.cpp import cut_cpp
from judge.submission.cutting.kept import StatementRunner
from judge.submission.cutting.needed import cut
from judge.submission.source import Function
from judge.submission.work import work_of_files
from judge.verdicts import Verdict
from tests.submission.homework import notebook, returning, run, script, submission
from tests.support import SHARED, needs_shared

SEVEN = returning("7")


def load(data):
    """Cut and run trusted code here, which is far quicker than in workers."""
    version, names = cut({"a.py": data}, "a.py", ["calc_score"])[0], {"__name__": "a"}
    StatementRunner().run("a.py", version["statements"]["a.py"], names)
    return names


@pytest.mark.parametrize("make", [notebook, script])
@pytest.mark.parametrize(
    "clutter",
    [
        "%matplotlib inline\n!pip install seaborn\nfiles = !ls\nlen?",
        "!echo (unclosed 'quote",
        "pip install absent",
        "get_ipython().run_line_magic('matplotlib', 'inline')",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "import absent.pyplot as plt\nplt.plot([calc_score([[1]])])\nplt.show()",
        "from absent import *",
        "assert calc_score([]) == 99",
        "data = open('absent.csv').read()\ngroups = data.split()",
        "n = int(input('How many? '))",
        "if __name__ == '__main__':\n    raise SystemExit(input())",
        "def main():\n    print(calc_score(eval(input())))\nmain()",
        "import argparse\nparser = argparse.ArgumentParser()\nargs = parser.parse_args()",
        "import unittest\nclass T(unittest.TestCase):\n    pass\nunittest.main()",
        "while True:\n    pass",
        "this is not Python",
        "print 'Python 2'",
        "姓名：某某（学号）",
        "<<<<<<< HEAD\n=======\n>>>>>>> theirs",
        "return 3",
        "await absent()",
        "def show():\n    import absent\nshow()",
        "def unfinished(x):",
        "def unfinished(x):\n    # To do.",
        "def unclosed(x):\n    return max(x, [1",
        "def unclosed(x):\n    return 'text",
        "def no_colon(x)\n    return 1",
        "def uneven(x):\n        y = 1\n    return y",
        "def tabs(x):\n\ty = 1\n        return y",
        "@decorated\ndef broken(:\n    pass",
        "class Broken:\n    def calc_score(self:\n        pass",
        "rows = [\n[1, 2],\n[3 4],\n]",
        "\f@\\\né\n\fdef f(): pass",
        "del calc_score",
        "\u00a0",
        "for column in absent:\n    calc_score = column.sum()",
        '"""# Part\n\nThe $\\underline{gain}$ is:\n"""',
        "len = 3",
    ],
)
def test_clutter_costs_nothing(make, clutter):
    answer = 'def calc_score(groups):\n    """Says "7"."""\n    return len(groups) + 7'
    assert load(make(clutter, answer, clutter))["calc_score"]([]) == 7


@pytest.mark.parametrize("make", [notebook, script])
@pytest.mark.parametrize(
    "parts",
    [
        ["%matplotlib inline\nimport absent, math\n!ls \\\n -l", returning("math.sqrt(49)")],
        ["import math; import absent; N = math.isqrt(49); absent.go()", returning("N")],
        ["from math import absent, sqrt", returning("sqrt(49)")],
        ["from absent import *\nfrom math import *\nfrom missing import *", returning("sqrt(49)")],
        [returning("helper()"), "def helper():\n    return LATER", "LATER = 7"],
        ["T = {}\nfor n in range(8):\n    T[n] = n", returning("T[7]")],
        ["T = [0, 0]\nT[0], T[1] = 1, 2\nT[0] += 4", returning("sum(T)")],
        ["T = []\nT.append(3)\nT += [4]", returning("sum(T)")],
        ["def fill():\n    global T\n    T = 7\nfill()", returning("T")],
        ["T = []\ndef fill():\n    T.append(7)\nfill()", returning("T[0]")],
        ["T = []\ndef fill(table):\n    table.append(7)\nfill(T)", returning("T[0]")],
        ["n = 7\nT = [n for _ in 'a']\nn = absent()", returning("T[0]")],
        ["n = 7\nT = [n for n in absent()]", returning("n")],
        ["import functools\n@functools.cache\ndef f():\n    return 7", returning("f()")],
        ["class A:\n    def f(self):\n        return B\nB = 7", returning("A().f()")],
        ["B = 7\nclass A:\n    N = B\nB = 0", returning("A.N")],
        ["class A:\n    def f(self, g):\n        return 7\ncalc_score = A().f"],
        ["def make():\n    return lambda g: N\ncalc_score = make()", "N = 7"],
        ["try:\n    import absent as m\nexcept ImportError:\n    !ls\n    m = 7", returning("m")],
        ["import absent\n" + returning("absent.first_try()"), SEVEN],
        ["def calc_score(groups:\n    oops", SEVEN],
        ['def other():\n    """Never closed.', 'def calc_score(g):\n    """Is."""\n    return 7'],
        ["%time N = 7", returning("N")],
        ["!ls", "N = (15\n%len('12345678'))", returning("N")],
        ["  N = 7\n  M = N", returning("M")],
        ["N = 7", "from __future__ import annotations\ndef calc_score(g: Absent):\n    return N"],
        ["import absent as pd\ndef calc_score(g: pd.Series) -> pd.Real:\n    return 7"],
        ["!ls\nS = '''é\n!bc\n%'''; N = 0 + \\\n len(S)", returning("N")],
        ["import os\nos.absent()", returning("len(os.sep) * 7")],
        ["T = [7]", returning("T[0]"), "for _ in 'a':\n    T.clear()\n    calc_score([])"],
        ["T = [7]", returning("T[0]"), "def test():\n    T.clear()\n    calc_score([])\ntest()"],
        ["import absent\ndef calc_score(g, plot=False):\n    return absent.plot() if plot else 7"],
        ["import absent\nclass T:\n    N = 7\n    def plot(_):\n        absent", returning("T.N")],
        ["class T:\n    N = 7\nmodel = T()\nmodel.fit(open('absent'))", returning("model.N")],
        ["class T:\n    N = 7\nfor _ in 'ab':\n    t = T()\n    t.fit(absent)", returning("t.N")],
        ["T = []", returning("len(T) + 7"), "for _ in absent:\n    T.clear()"],
        ["from math import *", "import os，sys", returning("sqrt(49)")],
        ["import random\nrandom.seed(int(input()))", returning("random.choice([7])")],
        [returning("sum([3, 4])"), "sum = 0\nfor n in range(3):\n    sum += n"],
        ["def H():\n    return 7", returning("H()"), "H = 0.94", "H = -Σ p log p"],
        [SEVEN, "calc_score = calc_score(absent)"],
        [SEVEN, "def twice(f):\n    return f\ncalc_score = twice(calc_score)"],
        [SEVEN.replace("\n", "\r\n")],
    ],
)
def test_what_the_function_needs_is_kept(make, parts):
    assert load(make(*parts))["calc_score"]([]) == 7


@pytest.mark.parametrize(
    "cells",
    [
        ["%%time\n" + SEVEN],
        [SEVEN, "%%bash\ncalc_score=1", "%%html\n" + returning("0")],
        ["%%writefile mine.py\n" + SEVEN, "from mine import calc_score"],
        ["%pylab inline", returning("len(sum([[1]] * 4, [])) + log2(np.array(8))")],
    ],
)
def test_magics(cells):
    assert load(notebook(*cells))["calc_score"]([]) == 7


def test_a_seed_is_kept():
    names = load(notebook("import random\nrandom.seed(5)", returning("random.random()")))
    assert names["calc_score"]([]) == random.Random(5).random()


def test_cut_programs_give_what_running_every_statement_gives():
    rng = random.Random(1)
    forms = ["{} = {} + 2 * {}", "{} += {} - {}", "if {1} > {2}:\n    {0} = 1", "T[{} % 3] = {}"]
    forms += ["def f():\n    return {} + T[0]", "{} = f()", "T = [{}, {}, {}]"]
    forms += ["for {} in range(2):\n    T.insert(0, {})", "{} = sum([{} for {} in T])"]
    forms += ["def g():\n    global {0}\n    {0} = {1} + f()", "g()"]
    for _ in range(200):
        parts = ["a, b, c = 1, 2, 3\nT = [0, 0, 0]\ndef f():\n    return 0\ndef g():\n    pass"]
        parts += [rng.choice(forms).format(*rng.choices("abc", k=3)) for _ in range(10)]
        parts.insert(rng.randrange(len(parts)), returning("a, f()"))
        whole = {}
        exec("\n".join(parts), whole)
        parts.insert(rng.randrange(len(parts)), rng.choice(["!ls", "def h(:", "x = ("]))
        assert load(script(*parts))["calc_score"]([]) == whole["calc_score"]([]), parts


def test_a_script_that_loads_runs_as_written():
    code = script("calls = []", "def calc_score(g):\n    calls.append(g)\n    return len(calls)")
    assert run(submission(code + b"\ncalc_score(0)\ncalc_score(0)")) == (3, ())


def test_the_note_says_why_and_what_was_left_out():
    code = script("import math", "import seaborn", "", returning("math.sqrt(49)"), "a = 1", "b = a")
    score, (note,) = run(submission(code))
    assert score == 7
    assert note.find("worker.import_not_allowed").args == {"package": "seaborn"}
    assert note.find("runner.lines_left_out").args == {
        "lines": ["2", "7-8"],
        "count": 3,
        "file": "a.py",
    }


def test_a_line_that_fails_and_is_not_used_gets_a_note():
    cells = notebook("N = 1 / 0", returning("7 if groups else N"))
    score, (note,) = run(submission(cells, entry="a.ipynb"))
    assert (score, note.id, note.args["file"]) == (7, "worker.skipped", "a.ipynb")
    assert note.args["cause"].args["type"] == "ZeroDivisionError"


@pytest.mark.parametrize(
    "clutter",
    ["x = bytearray(1 << 40)", "import os\nos._exit(0)", "import ctypes\nctypes.string_at(0)"],
)
def test_a_script_is_cut_whatever_the_verdict_of_loading(clutter):
    assert run(submission(script(SEVEN, clutter)))[0] == 7


def test_a_training_loop_on_the_functions_own_object_is_left_out():
    model = "class Tree:\n    N = 7\n    def step(self):\n        pass\nmodel = Tree()"
    code = script(model, returning("model.N"), "while True:\n    model.step()")
    score, (note,) = run(submission(code), limits=Limits(cpu_seconds=0.3))
    assert (score, note.find("runner.lines_left_out").args["lines"]) == (7, ["9-10"])


def test_helpers_are_cut_too():
    utils = "import seaborn\nrows = open('a.csv')\nN = 3\ndef f():\n    return N\ndef broken(:"
    more = "from utils import f, rows\ninput()\ndef g():\n    return f() + 1"
    code = script("import utils, plots", "from more import *", returning("utils.f() + g()"))
    assert run(submission(code, utils=utils, more=more, plots="import seaborn"))[0] == 7


def test_a_notebook_can_run_a_helper():
    cells = notebook("%run utils.py", returning("N"))
    assert run(submission(cells, entry="a.ipynb", utils="N = 7\ninput()")) == (7, ())


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        (["import scipy", returning("scipy.N")], "import_not_allowed', package='scipy'"),
        (
            ["from scipy.stats import *", returning("entropy()")],
            "import_not_allowed', package='scipy'",
        ),
        (["import scipy\nN = scipy.N", returning("N")], "import_not_allowed', package='scipy'"),
        (["from utils import H", returning("H")], "ZeroDivisionError"),
        (["import utils", returning("utils.H")], "ZeroDivisionError"),
        (["N = 2\nN = int(input())", returning("N")], "EOFError"),
        (["T = []\nfor n in input():\n    T.append(n)", returning("len(T)")], "EOFError"),
        (["def H(:\n    pass", returning("H()")], "SyntaxError: invalid syntax (a.py, line 1)"),
        ([returning("0"), returning("1 +* 2")], "SyntaxError: invalid syntax (a.py, line 5)"),
        (['def calc_score(g):\n    """\nText\n"""\n    1 +* 2'], "invalid syntax (a.py, line 5)"),
        (["def calc_score(g):\n    n = 1\nreturn n"], "'return' outside function"),
        (["def calc_score(g):\n    n = 1\nn += 1\n    return n"], "unexpected indent"),
        ([SEVEN, "def new(:\n    pass", "calc_score = new"], "SyntaxError"),
        (["from math import log，exp", returning("exp(1)")], "invalid character"),
        (["Def calc_score(groups):\n    return 1"], "SyntaxError"),
    ],
)
def test_a_failure_that_the_function_depends_on_is_reported(parts, words):
    fault, _ = run(submission(script(*parts), utils="H = 1 / 0"))
    assert fault.verdict == Verdict.CE
    assert words in repr(fault.message)


def test_a_broken_part_costs_only_itself():
    code = script(returning("1", "gini"), returning("(2", "gain"), returning("3", "ratio"))
    scores = {name: run(submission(code, Function(name)))[0] for name in ("gini", "ratio")}
    assert scores == {"gini": 1, "ratio": 3}
    broken, absent = (run(submission(code, Function(name)))[0] for name in ("gain", "error"))
    assert (broken.message.args["type"], broken.place) == ("SyntaxError", ("a.py", 5))
    assert broken.verdict == absent.verdict == Verdict.CE
    assert absent.message.find("worker.no_function").args["name"] == "error"


@pytest.mark.parametrize("body", ["return 1 }", "if (g) { return 1; }", "return (1; }"])
def test_cpp_keeps_only_the_functions_in_use(body):
    kept = [
        "template <class T>\nT half(T n) { return n / 2; }  // Unlike broken() {",
        "int one() { return 1; }",
        "const int ONE = one();",
        "double gini(const vector<vector<int> >& g)\n{\nif (g.empty()) {\n}\nreturn half(ONE);\n}",
    ]
    whole = "\n".join(
        [*kept[:3], f"double broken(int g) {{ {body}", kept[3], "int main() { broken(1); }"]
    )
    cut_text, left_out = cut_cpp(whole, "gini")
    assert left_out == ["broken", "main"]
    assert cut_text.split() == "\n".join(kept).split()
    assert cut_text.index("double gini") == whole.index("double gini")


def test_a_misnamed_function_among_clutter_gets_its_hint():
    fault, _ = run(submission(script("import seaborn", returning("1", "calcScore"))))
    assert fault.hint == Message("worker.rename_hint", found="calcScore", name="calc_score")


def test_a_traceback_names_the_cell_and_the_line_that_is_shown():
    cells = notebook("print(1)\n", "%time x = 1\n\n" + returning("1 / 0"))
    fault, _ = run(answer := submission(cells, entry="a.ipynb"))
    line = readable_files(answer)["a.ipynb"].split("\n").index("    return 1 / 0") + 1
    assert fault.place == ("a.ipynb", line)
    assert fault.traceback == (
        f'  File "a.ipynb", line {line}, in calc_score\n    return 1 / 0  # [3:4]'
    )


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "worker.no_function"),
        (b'{"cells": [{"cell_type": "code", "source": 3}]}', "worker.notebook_damaged"),
        (b'{"a":' + b"[" * 100_000, "worker.notebook_damaged"),
        (notebook(SEVEN)[:-9], "worker.notebook_damaged"),
        (notebook(SEVEN, language="R"), "language='R'"),
        (notebook("#" * 600_000), "kib=512"),
        (notebook("\f@\\\né\n\fdef f(): pass\n"), "worker.no_function"),
        (notebook(returning("1" + "+1" * 100_000)), "Error"),
    ],
    ids=range(8),
)
def test_an_unreadable_notebook_earns_ce(data, words):
    fault, _ = run(submission(data, entry="a.ipynb"))
    assert fault.verdict == Verdict.CE
    assert words in repr(fault.message)


@pytest.mark.parametrize("entry", ["a.py", "a.ipynb"])
@pytest.mark.parametrize("make", [notebook, script])
def test_a_file_is_known_by_its_content(entry, make):
    assert run(submission(make(SEVEN), entry=entry)) == (7, ())


@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [
        ("# 计算信息增益", "gbk"),
        ("# -*- coding: utf-8 -*-\n# 计算信息增益", "gbk"),
        ("# coding: gbk\n熵 = 1", "gbk"),
        ("# coding: gbk\n熵 = 1", "utf-8"),
        ('"""情報利得を計算する表"""', "cp932"),
        ("# Entropía – “média”", "cp1252"),
        ("# Энтропия", "cp1251"),
        ("# é", "utf-8-sig"),
        ("# é", "utf-16"),
        ("", "utf-16-le"),
    ],
)
def test_any_encoding_runs_as_written(first_line, encoding):
    assert run(submission(f"{first_line}\n{SEVEN}".encode(encoding))) == (7, ())


def test_an_encoding_is_detected_from_the_start_of_a_long_file(monkeypatch):
    sizes = []
    monkeypatch.setattr(source_text, "encoding_of", lambda data: sizes.append(len(data)) or "gbk")
    assert source_text.text_of("熵".encode("gbk") * 1_000_000) == "熵" * 1_000_000
    assert sizes == [64 << 10]


def test_an_encoded_script_is_cut_and_an_encoded_helper_imported():
    code = "import seaborn  # 画图\ndef calc_score(g):\n    import utils\n    return utils.N"
    assert run(submission(code.encode("gbk"), utils="N = 7".encode("utf-16")))[0] == 7
    assert run(submission(notebook(SEVEN).decode().encode("utf-16")))[0] == 7


@needs_shared
@pytest.mark.parametrize(
    "name", ["unused_import", "gbk_comment", "star_import", "pylab", "fitted_object"]
)
def test_right_answers_in_clutter_rank_splits_as_information_gain(name):
    (path,) = (SHARED / "cases" / "answers").glob(f"{name}.*")
    assert judge.check(path, "info_gain").verdict == "OK"


@pytest.mark.parametrize("make", [notebook, script])
def test_an_import_after_a_failing_one_in_a_try_block_is_kept(make):
    imports = "try:\n    import absent\n    from math import sqrt\nexcept KeyError:\n    pass"
    assert run(submission(make(imports, returning("sqrt(49)"))))[0] == 7


@pytest.mark.parametrize(("runs", "scores"), [((9, 2), [1, 7]), ((2, 9), [1])])
def test_a_notebook_that_was_run_out_of_order_is_tried_in_that_order_too(runs, scores):
    document = json.loads(notebook(SEVEN, returning("1")))
    for cell, number in zip(document["cells"][1:], runs, strict=True):
        cell["execution_count"] = number
    work = work_of_files({"a.ipynb": json.dumps(document).encode()})
    assert [run(each)[0] for each in work.candidates()] == scores


def exported(name, *texts):
    """A magic as nbconvert writes it."""
    kind = "cell" if len(texts) == 2 else "line"
    return f"get_ipython().run_{kind}_magic{(name, *texts)!r}"


@pytest.mark.parametrize(
    "parts",
    [
        [exported("pylab", "inline"), returning("log2(128)")],
        [exported("time", "", "N = 3\n!ls\n" + returning("N + 4"))],
        [exported("time", "N = 7"), exported("time", "", "("), returning("N")],
        [SEVEN, exported("bash", "", "calc_score=1"), exported("timeit", "calc_score = 1")],
    ],
)
def test_magics_mean_the_same_in_an_exported_notebook(parts):
    assert load(script(*parts))["calc_score"]([]) == 7


@pytest.mark.parametrize(
    "parts",
    [
        ["rows = open('absent')", "def calc_score(g, rows=rows, n=3 + 4):\n    return n"],
        ["def f(rows=absent(), *, show=absent > 3):\n    return rows[0]", returning("f([7])")],
        ["class T:\n    rows = absent()\n    __m = 3\n    N = __m + 4", returning("T.N")],
        ["class T:\n    def f(self, rows=absent):\n        return 7", returning("T().f()")],
        ["import absent, enum\nclass E(enum.Enum):\n    A = enum.auto()", returning("len(E) + 6")],
        [
            "import abc, dataclasses\n@dataclasses.dataclass\nclass T(abc.ABC):",
            "    m: int = 1\n    rows: list = absent()\n    n: int = 7",
            returning("T().n"),
        ],
    ],
)
def test_a_default_or_a_class_constant_that_fails_costs_nothing_if_unused(parts):
    assert run(submission(script(*parts)))[0] == 7


@pytest.mark.parametrize("use", ["n", "2 * n", "n[0]", "n.size", "1 if n else 0", "n == 1"])
def test_a_default_that_fails_is_reported_if_used(use):
    fault, _ = run(submission(f"def calc_score(g, n=1 / 0):\n    return {use}"))
    assert fault.verdict == Verdict.CE
    cause = Message(
        "worker.raised", type="ZeroDivisionError", text="ZeroDivisionError: division by zero"
    )
    assert fault.message == Message("worker.needed", cause=cause, name="1 / 0")


@pytest.mark.parametrize(
    "files",
    [
        {"b.ipynb": notebook("%run Q1.ipynb", returning("N")), "Q1.ipynb": notebook("N = 7")},
        {
            "b.ipynb": notebook('%run "./lib/part 1.ipynb"', returning("N")),
            "lib/part 1.ipynb": notebook("N = 7", "input()"),
        },
        {"b.py": script(exported("run", "-i u.py"), returning("N")), "u.py": b"N = 7"},
        {"b.py": script("import numpy", returning("numpy.sqrt(49)")), "numpy.ipynb": notebook("")},
    ],
)
def test_a_file_is_a_helper_if_it_is_run(files):
    assert run(work_of_files(files).candidates()[0])[0] == 7


@pytest.mark.parametrize("clutter", ["", "input()"])
@pytest.mark.parametrize(
    "line",
    [
        "from .info import N",
        "from . import info; N = info.N",
        "from ..tree.info import N",
        "from ..other import N",
        "from tree.info import N",
        "from src.tree.info import N",
        "from info import N",
    ],
)
def test_a_function_in_a_package_finds_its_helpers(line, clutter):
    files = {"tree/__init__.py": b"", "tree/info.py": b"N = 7", "other.py": b"N = 7"}
    files["tree/splits.py"] = script(line, clutter, returning("N"))
    work = work_of_files({f"hw/src/{name}": data for name, data in files.items()})
    assert run(work.candidates()[0])[0] == 7


def test_a_syntax_error_in_a_notebook_names_its_cell():
    cells = notebook("a = 1\nb = 2", "\ndef calc_score(g):\nreturn 1")
    message = run(submission(cells, entry="a.ipynb"))[0].message
    assert "definition on line [3:2] (a.ipynb, line [3:" in message.args["text"]


def test_a_script_without_the_function_shows_what_it_printed(tmp_path):
    (tmp_path / "a.py").write_text("print('hello')\n")
    result = judge.evaluate(tmp_path / "a.py", "haberman")
    assert (result.verdict, result.output) == ("CE", "hello")


@pytest.mark.parametrize("call", ["globals()['seven']()", "eval('seven()')"])
def test_a_name_that_is_reached_through_its_text_is_kept(call):
    cells = "N = 7", "def seven(): return N", "rows = open('absent.csv').read()", returning(call)
    assert run(submission(notebook(*cells)))[0] == 7
