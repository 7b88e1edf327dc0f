import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import judge
from judge.messages import Message
from judge.runner.cpp.toolchain import find_toolchain
from judge.runner.runners import open_runner
from judge.submission.source import CALC_SCORE, Function, Submission
from judge.support.errors import JudgeError
from judge.verdicts import Failure
from tests import support
from tests.oracle.random_data import STYLES, random_dataset
from tests.orphans import no_orphans
from tests.raising import raises
from tests.support import ROOT, SHARED, needs_shared

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")

ZERO_CPP = b"double calcScore(const vector<vector<int> >&) { return 0; }"
BY_ORDER_CPP = b"""
double calcScore(const vector<vector<int> >& groups) {
    long total = 0, filled = 0;
    for (auto& group : groups) {
        for (size_t i = 0; i < group.size(); ++i) total += (group[i] + 2) * (i + 1);
        filled += !group.empty();
    }
    const_cast<vector<vector<int> >&>(groups)[0].clear();
    return total % 7 + (filled > 1);
}"""


def by_order(groups, classes=()):
    total = sum((label + 2) * i for group in groups for i, label in enumerate(group, 1))
    return total % 7 + (sum(map(bool, groups)) > 1)


@needs_shared
def test_the_originals_submission_gets_the_originals_scores():
    scores = {"heart": 72.07, "haberman": 63.71, "german": 69.10, "pima": 69.52}
    scores |= {"tictactoe": 94.07, "saheart": 61.69}
    with open_runner(SHARED / "reference/info_gain.cpp") as runner:
        for name, score in scores.items():
            assert judge.evaluate(runner, SHARED / f"data/{name}.csv").precision == score


def test_the_driver_hands_over_what_python_does(tmp_path, no_diagnosis):
    rng, path = random.Random(0), tmp_path / "data.csv"
    with open_runner(Submission("order", "order.cpp", {"order.cpp": BY_ORDER_CPP})) as runner:
        for style in STYLES:
            path.write_text(random_dataset(style, rng))
            assert judge.evaluate(runner, path).trees == judge.evaluate(by_order, path).trees

        cases = [[rng.choices(range(5), k=rng.randrange(9)) for _ in range(4)] for _ in range(50)]
        with runner.start() as session:
            assert session.score_groups(cases, 5) == list(map(by_order, cases))


def test_headers_and_other_files_are_used_where_they_are_needed(tmp_path):
    files = {
        "-o a.cpp": '#include "half.h"\ndouble calcScore(vector<vector<int>>) { return half(); }',
        "half.h": "double half();",
        "maths.cpp": '#include "one.h"\ndouble half() { return one() / 2; }\nint main() {}',
        "one.h": "double one();",
        "numbers.cpp": "double one() { return 1; }\nint main() {}",
        "draft.cpp": "This is not C++.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert score_of(tmp_path, [[1], [-1]]) == 0.5


def cpp(source, function=CALC_SCORE):
    return Submission("answer", "answer.cpp", {"answer.cpp": source}, function)


def score_of(submission, groups):
    with open_runner(submission) as runner, runner.start() as session:
        return session.score_groups([groups])[0]


PARTS = b"""
double entropy(vector<int> labels) { return labels.size(); }
double gain(const vector<vector<int> >& groups) { return 10 * entropy(groups[1]); }
"""


def test_each_part_is_called_by_its_name():
    assert score_of(cpp(PARTS, Function("entropy", takes_labels=True)), [[1, -1, 1]]) == 3
    assert score_of(cpp(PARTS, Function("gain")), [[1], [1, -1]]) == 20
    declaration = "double gini(const vector<int>& labels)"
    with raises(Failure, "runner.no_cpp_function", declaration=declaration):
        score_of(cpp(PARTS, Function("gini", takes_labels=True)), [[1]])


def test_a_broken_part_costs_only_itself():
    source = PARTS + b"double gini(vector<int> labels) { return oops; }"
    with open_runner(cpp(source, Function("gain"))) as runner, runner.start() as session:
        assert session.score_groups([[[1], [1, -1]]]) == [20]
        assert runner.notes[0].find("runner.functions_left_out").args["names"] == ["gini()"]
    with pytest.raises(Failure, match="oops") as raised:
        score_of(cpp(source, Function("gini", takes_labels=True)), [[1]])
    assert raised.value.fault.place == ("answer.cpp", 4)


def test_headers_of_another_system_cost_nothing():
    source = b'#include "stdafx.h"\n#include <windows.h>\n%s\nvoid main() { Sleep(1); }' % ZERO_CPP
    with open_runner(cpp(source)) as runner, runner.start() as session:
        assert session.score_groups([[[1], [-1]]]) == [0]
        assert runner.notes[-1].args["names"] == ["stdafx.h", "windows.h"]


@pytest.mark.skipif(not list(Path("/usr/include").glob("c++/v1")), reason="needs clang's libc++")
def test_clang_needs_no_header_of_gccs(monkeypatch):
    monkeypatch.setenv("CXX", "clang++ -stdlib=libc++")
    source = b"#include <bits/stdc++.h>\n#ifdef _LIBCPP_VERSION\n%s\n#endif" % BY_ORDER_CPP
    assert score_of(cpp(source), [[1, -1], [1]]) == by_order([[1, -1], [1]])


@pytest.mark.parametrize(
    ("platform", "tools", "advice"),
    [
        (
            "linux",
            ["apt"],
            {"id": "runner.install_compiler_with", "command": "sudo apt install g++"},
        ),
        (
            "linux",
            ["dnf"],
            {"id": "runner.install_compiler_with", "command": "sudo dnf install gcc-c++"},
        ),
        ("linux", [], {"id": "runner.install_compiler"}),
        ("darwin", [], {"id": "runner.install_compiler_with", "command": "xcode-select --install"}),
        ("win32", ["g++"], {"id": "runner.cpp_on_windows"}),
    ],
)
def test_advice_for_a_missing_compiler_fits_the_system(monkeypatch, platform, tools, advice):
    with monkeypatch.context() as patch, raises(JudgeError, **advice):
        patch.delenv("CXX", raising=False)
        patch.setattr(sys, "platform", platform)
        patch.setattr(shutil, "which", lambda name: name in tools)
        find_toolchain(Path())


def test_no_compiler_is_not_the_students_fault(tmp_path, monkeypatch):
    (path := tmp_path / "answer.cpp").write_bytes(ZERO_CPP)
    monkeypatch.setenv("PATH", "")
    done = support.judge(path)
    assert done.returncode == 3
    assert str(Message("runner.no_compiler")) in done.stderr


@pytest.mark.parametrize(("kills", "verdict"), [(1, "OK"), (99, "IE")])
def test_a_killed_compiler_is_not_the_students_fault(kills, verdict, tmp_path):
    find_toolchain(tmp_path)
    (path := tmp_path / "answer.cpp").write_bytes(ZERO_CPP)
    command = [sys.executable, "-m", "judge", path, "--json", "--dataset", "haberman"]
    killed = set()
    with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        while process.poll() is None and len(killed) < kills:
            with suppress(psutil.Error):
                for child in process.children(recursive=True):
                    if child.name() == "cc1plus":
                        child.kill()
                        killed.add(child.pid)
            time.sleep(0.01)
        assert killed
        assert json.loads(process.communicate()[0])["verdict"] == verdict


@pytest.mark.parametrize("room", ["4k", "48k"])
def test_a_full_temporary_folder_is_not_the_students_fault(room, tmp_path):
    """With the larger, the files fit but the compiler's output does not."""
    (path := tmp_path / "answer.cpp").write_bytes(ZERO_CPP)
    (small := tmp_path / "small").mkdir()
    mount = f'mount -t tmpfs -o size={room} none "$TMPDIR" && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]
    if subprocess.run([*command[:3], "true"]).returncode:
        pytest.skip("needs a mount namespace")
    command += [sys.executable, "-m", "judge", path, "--json", "--dataset", "haberman"]
    done = subprocess.run(command, env=os.environ | {"TMPDIR": str(small)}, capture_output=True)
    result = json.loads(done.stdout)
    assert result["verdict"] == "IE"
    broken = str(Message("runner.compiler_broken", output=""))
    assert (broken if room == "48k" else "No space left") in result["message"]


def test_no_part_of_the_compiler_outlives_the_judge(tmp_path):
    command = [sys.executable, "-m", "judge", ROOT / "tests/verdicts/CE/compiles_for_ever.cpp"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with no_orphans(), subprocess.Popen(command, env=environment) as process:
        # The fork server, the worker, the compiler's driver and the assembler.
        while len(psutil.Process(process.pid).children(recursive=True)) < 4:
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)


def test_every_file_reaches_the_compiler_in_utf_8():
    """In Shift JIS, the last byte of this comment is a backslash."""
    code = '#include "n.h"\ndouble calcScore(vector<vector<int> >) {\n  double n = 0;\n'
    code += "  // 情報利得を計算するための機能\n  n += N;\n  return n;\n}\n"
    files = {"a.cpp": code.encode("cp932"), "n.h": "const int N = 7;".encode("utf-16")}
    with open_runner(Submission("a.cpp", "a.cpp", files)) as runner, runner.start() as session:
        assert session.score_groups([[[-1], [1]]]) == [7]
