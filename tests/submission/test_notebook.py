import json
import random
import traceback

import pytest

from judge.submission.notebook import notebook_source
from judge.support.errors import InputError

SCORER = "def calc_score(groups):\n    return len(groups)"
NAMES = ", ".join(f"n{number}" for number in range(800))


def notebook(*cells, language="python"):
    listed = [{"cell_type": "markdown", "source": "# Title"}]
    listed += [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": listed, "metadata": metadata}).encode()


def load(*cells):
    names = {}
    exec(notebook_source(notebook(*cells)), names)
    return names


def returning(expression):
    return f"def calc_score(groups):\n    return {expression}"


@pytest.mark.parametrize(
    "extra",
    [
        "%matplotlib inline\n!pip install seaborn\nfiles = !ls\nlen?",
        "%%bash\necho hello",
        "pip install absent",
        "import absent.pyplot as plt\nplt.plot([calc_score([[1]])])\nplt.show()",
        "from seaborn import *",
        "assert calc_score([]) == 99",
        "data = open('absent.csv').read()\ngroups = data.split()",
        "if __name__ == '__main__':\n    raise SystemExit(input())",
        "while True:\n    pass",
        "this is not Python",
        "return 3",
        "def show():\n    import absent\nshow()",
        "del calc_score",
    ],
)
def test_other_cells_cost_nothing(extra):
    assert load(extra, SCORER, extra)["calc_score"]([[1], []]) == 2


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\nimport absent, math\n!ls \\\n -l", returning("math.sqrt(49)")],
        ["import math; import absent; N = math.isqrt(49); absent.go()", returning("N")],
        ["from math import *", returning("sqrt(49)")],
        [returning("helper()"), "def helper():\n    return LATER", "LATER = 7"],
        ["T = {}\nfor n in range(8):\n    T[n] = n", returning("T[7]")],
        ["T = [0, 0]\nT[0], T[1] = 1, 2\nT[0] += 4", returning("sum(T)")],
        ["T = []\nT.append(3)\nT += [4]", returning("sum(T)")],
        ["def fill():\n    global T\n    T = 7\nfill()", returning("T")],
        ["T = []\ndef fill():\n    T.append(7)\nfill()", returning("T[0]")],
        ["n = 7\nT = [n for _ in 'a']\nn = absent()", returning("T[0]")],
        ["import functools\n@functools.cache\ndef f():\n    return 7", returning("f()")],
        ["class A:\n    def f(self):\n        return B\nB = 7", returning("A().f()")],
        ["def make():\n    return lambda g: N\ncalc_score = make()", "N = 7"],
        ["try:\n    import absent as m\nexcept ImportError:\n    !ls\n    m = 7", returning("m")],
        ["import absent\n" + returning("absent.first_try()"), returning("7")],
        ["def calc_score(groups:\n    oops", returning("7")],
        ["%%time\n" + returning("7")],
        ["%time N = 7", returning("N")],
        ["%%writefile mine.py\n" + returning("7"), "from mine import calc_score"],
        ["N = (15\n%len('12345678'))", returning("N")],
        ["  N = 7\n  M = N", returning("M")],
        ["N = 7", "from __future__ import annotations\ndef calc_score(g: Absent):\n    return N"],
        ["S = '''é\n!bc\n%'''; N = 0 + \\\n len(S)", returning("N")],
        ["S = f'''{1}\n{2}\nabc'''", returning("len(S)")],
        ["import os\nos.absent()", returning("len(os.sep) * 7")],
        ["T = [7]", returning("T[0]"), "for _ in 'a':\n    T.clear()\n    calc_score([])"],
        [returning("7").replace("\n", "\r\n")],
    ],
)
def test_what_the_function_needs_is_kept(cells):
    assert load(*cells)["calc_score"]([]) == 7


def test_a_seed_is_kept():
    names = load("import random\nrandom.seed(5)", returning("random.random()"))
    assert names["calc_score"]([]) == random.Random(5).random()


def test_a_traceback_names_the_cell(tmp_path):
    path = tmp_path / "answer.ipynb"
    path.write_bytes(notebook_source(notebook("print(1)", "%time x = 1\n\n" + returning("1 / 0"))))
    names = {}
    exec(compile(path.read_bytes(), path, "exec"), names)
    with pytest.raises(ZeroDivisionError) as caught:
        names["calc_score"]([])
    assert traceback.extract_tb(caught.tb)[-1].line == "return 1 / 0  # cell 3, line 4"


def test_a_syntax_error_in_the_latest_version_is_not_hidden_by_the_stub():
    with pytest.raises(SyntaxError) as caught:
        load(returning("0"), "def calc_score(groups):\n    return 1 +* 2")
    assert "cell 3, line 2" in caught.value.text


def test_a_misnamed_function_is_kept_for_the_suggestion():
    assert "calcScore" in load("def calcScore(groups):\n    return 1", "score = absent()")


def test_programs_of_assignments_give_what_running_every_cell_gives():
    rng = random.Random(1)
    forms = ["{} = {} + 2 * {}", "{} += {} - {}", "if {1} > {2}:\n    {0} = 1", "T[{} % 3] = {}"]
    forms += ["def f():\n    return {} + T[0]", "{} = f()", "T = [{}, {}, {}]"]
    for _ in range(100):
        cells = ["a, b, c = 1, 2, 3\nT = [0, 0, 0]\ndef f():\n    return 0"]
        cells += [rng.choice(forms).format(*rng.choices("abc", k=3)) for _ in range(10)]
        cells.insert(rng.randrange(len(cells)), returning("a, f()"))
        whole = {}
        exec("\n".join(cells), whole)
        assert load(*cells)["calc_score"]([]) == whole["calc_score"]([]), cells


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "damaged"),
        (b"[]", "damaged"),
        (b'{"cells": [{"cell_type": "code", "source": 3}]}', "damaged"),
        (b"[" * 100_000, "damaged"),
        (notebook(SCORER)[:-9], "damaged"),
        (notebook(SCORER, language="R"), "'R'"),
        (notebook("#" * 300_000), "256 KiB"),
        (notebook("a\n" * 2001), "2000"),
        (notebook(returning(NAMES), f"{NAMES} = [{NAMES}]"), "too many ways"),
    ],
    ids=range(9),
)
def test_an_unreadable_notebook_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        notebook_source(data)
