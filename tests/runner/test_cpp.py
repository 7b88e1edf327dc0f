import os
import random
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

import judge
from judge.runner.runners import open_runner
from judge.submission.source import Submission
from tests import support
from tests.oracle.random_data import STYLES, random_dataset
from tests.orphans import no_orphans
from tests.support import ROOT, SHARED, needs_shared

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")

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
    scores = {"heart": 72.07, "haberman": 63.71, "wdbc": 92.63, "german": 69.10, "pima": 69.52}
    scores |= {"tictactoe": 94.07, "saheart": 61.69, "phoneme": 87.10}
    with open_runner(SHARED / "reference/info_gain.cpp") as runner:
        for name, score in scores.items():
            assert judge.evaluate(runner, SHARED / f"data/{name}.csv").precision == score


def test_the_driver_hands_over_what_python_does(tmp_path):
    rng, path = random.Random(0), tmp_path / "data.csv"
    with open_runner(Submission("order", "order.cpp", {"order.cpp": BY_ORDER_CPP})) as runner:
        for style in STYLES:
            path.write_text(random_dataset(style, rng))
            assert judge.evaluate(runner, path).trees == judge.evaluate(by_order, path).trees

        cases = [[rng.choices(range(5), k=rng.randrange(9)) for _ in range(4)] for _ in range(50)]
        with runner.start() as session:
            assert session.score_groups(cases, 5) == list(map(by_order, cases))


def test_a_folder_may_hold_headers(tmp_path):
    (tmp_path / "zero.h").write_text("const double zero = 0;")
    source = '#include "zero.h"\ndouble calcScore(const vector<vector<int> >&) { return zero; }'
    (tmp_path / "-o answer.cpp").write_text(source)
    assert judge.evaluate(tmp_path).precision == 66.70


def test_no_compiler_is_not_the_students_fault(tmp_path):
    (path := tmp_path / "answer.cpp").write_bytes(BY_ORDER_CPP)
    done = support.judge(path, env=os.environ | {"PATH": ""})
    assert done.returncode == 3
    assert "needs g++" in done.stderr


def test_no_part_of_the_compiler_outlives_the_judge(tmp_path):
    command = [sys.executable, "-m", "judge", ROOT / "tests/verdicts/CE/compiles_for_ever.cpp"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with no_orphans(), subprocess.Popen(command, env=environment) as process:
        # The worker, the compiler's driver and the assembler.
        while len(psutil.Process(process.pid).children(recursive=True)) < 3:
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
