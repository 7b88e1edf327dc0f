"""The main command, as a student meets it. Scores are the original's."""

import hashlib
import os
import runpy
import signal
import subprocess
import sys
import time

import psutil
import pytest

from judge import evaluate
from judge.evaluation import one_run
from judge.messages import Message
from judge.support.bundled import DATASETS
from tests.course.kit import shorten_runs
from tests.orphans import no_orphans
from tests.support import (
    SHARED,
    SUBMISSIONS,
    heed_ctrl_c,
    judge,
    judge_json,
    needs_shared,
    real_judge,
)

INFO_GAIN = SUBMISSIONS / "info_gain.py"


def test_standard_output_is_the_originals():
    done = real_judge(INFO_GAIN)
    assert (done.returncode, done.stdout) == (0, "72.07\n")
    assert done.stderr.splitlines() == [
        "heart: 297 rows, 10 folds, seed 19260817; predicts diagnosis (healthy, disease)",
        "Precision here means accuracy: the percentage of test rows predicted correctly.",
    ]


@needs_shared
@pytest.mark.parametrize(
    ("name", "score"),
    [("german", "69.10"), ("tictactoe", "94.07"), ("saheart", "61.69"), ("pima", "69.52")],
)
def test_public_datasets(name, score):
    assert judge(INFO_GAIN, "--dataset", SHARED / f"data/{name}.csv").stdout == f"{score}\n"


@needs_shared
def test_titanic_gets_a_score_where_the_original_overflows():
    result = evaluate(INFO_GAIN, SHARED / "data/titanic.csv")
    assert (result.verdict, result.note_messages[0].id) == ("OK", "evaluation.rescued")


@needs_shared
@pytest.mark.parametrize(
    ("name", "facts", "score"),
    [
        ("cases/tables/class_first.csv", {"label": "region", "classes": ("u", "v", "w")}, 28.33),
        ("cases/tables/id_sorted.csv", {"label": "kind"}, 65.00),
        ("cases/tables/fourteen_rows.csv", {"rows": 14, "folds": 9}, 100.00),
        ("cases/tables/ticket.csv", {"label": "lived"}, 100.00),
        ("cases/tables/orange.tab", {"label": "ripe", "classes": ("no", "yes")}, 100.00),
        ("cases/tables/orange_class_first.tab", {"label": "ripe"}, 100.00),
        ("cases/tables/keel_outputs_first.dat", {"label": "ripe"}, 100.00),
        ("cases/tables/libsvm_dense.txt", {"classes": ("-1", "1")}, 100.00),
        ("cases/tables/table.csv.gz", {"label": "region"}, 28.33),
        ("data/tables/glass.data", {"label": "column 11"}, 69.27),
        ("data/tables/iris_with_id.csv", {"label": "species"}, 95.33),
        ("data/tables/iris.tab", {"rows": 150}, 95.33),
        ("data/tables/tennis.csv", {"folds": 9}, 94.44),
        ("data/tables/watermelon_3.csv", {"label": "好瓜", "classes": ("否", "是")}, 83.33),
    ],
)
def test_tables_as_they_are_distributed(name, facts, score):
    scorer = runpy.run_path(SUBMISSIONS / "counts/info_gain.py")["calc_scores"]
    result = evaluate(scorer, SHARED / name)
    found = vars(result) | {"folds": len(result.folds)}
    assert ({key: found[key] for key in facts}, result.precision) == (facts, score)


def test_a_failed_run_on_a_test_file_is_not_headed_as_folds(tmp_path):
    (path := tmp_path / "answer.py").write_text("def score(groups): return 1 / 0\n")
    result = evaluate(path, "haberman", function="score", test="haberman")
    assert (result.verdict, result.rows) == ("RE", 612)
    assert result.setting.args["scheme"] == Message("evaluation.held_out", count=306)


def test_the_label_is_named_before_any_split_is_scored(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(one_run, "grow_trees", interrupt)
    done = judge(INFO_GAIN)
    assert (done.returncode, "diagnosis" in done.stderr) == (130, True)


def test_a_declared_encoding_is_honoured(tmp_path):
    source = "# coding: gbk\n# 信息增益\ndef calc_score(groups): return 0\n"
    (path := tmp_path / "answer.py").write_bytes(source.encode("gbk"))
    assert judge(path).stdout == "66.70\n"


def test_json_describes_the_run():
    result = judge_json("--dataset", "haberman", INFO_GAIN)
    assert (result["verdict"], result["precision"], result["seed"]) == ("OK", 63.71, 19260817)
    assert sum(result["folds"]) / 10 == pytest.approx(63.71, abs=0.005)
    assert sum(map(sum, result["confusion"])) == 306
    assert result["submission_sha256"] == hashlib.sha256(INFO_GAIN.read_bytes()).hexdigest()
    assert min(result["calls"], result["cpu_seconds"], result["peak_memory_mib"]) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no such file.py"], "no such file.py"),
        (["chekc"], "'check'"),
        (["ginni"], "'gini'"),
        ([INFO_GAIN, "--dataset", "heart", "--dataset=wdbc"], "--dataset wdbc"),
        ([INFO_GAIN, "--header", "--no-header"], "--no-header"),
        ([INFO_GAIN, "--dataset", "hart"], "heart"),
        ([INFO_GAIN, "--folds", "200"], "--folds"),
        ([INFO_GAIN, "--seed", "-1"], "--seed"),
        ([INFO_GAIN, "--holdout", "297"], "--holdout"),
        ([INFO_GAIN, "--time-limit", "nan"], "--time-limit"),
        ([INFO_GAIN, "--flods", "3"], "--folds"),
    ],
)
def test_bad_usage_names_its_cause(arguments, cause):
    done = judge(*arguments, "--json")
    assert done.returncode == 2
    assert cause in done.stderr
    assert '"precision": null' in done.stdout


def test_a_folder_may_hold_helpers_but_a_lone_file_may_not(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/impurity.py").write_text(INFO_GAIN.read_text().replace("calc_score", "gain"))
    (tmp_path / "main.py").write_text("from parts.impurity import gain\ncalc_score = gain\n")
    assert judge(tmp_path).stdout == "72.07\n"
    assert judge_json(tmp_path / "main.py")["verdict"] == "CE"


def test_random_scorers_repeat(tmp_path):
    path = tmp_path / "lottery.py"
    path.write_text(
        "import random, numpy as np\n"
        "rng = np.random.default_rng()\n"
        "print(random.random(), np.random.rand(), rng.random(), hash('text'))\n"
        "def calc_score(groups): return random.random() + np.random.rand() + rng.random()\n"
    )
    first, second = (
        run(path, "--dataset", "haberman", "--folds", "2") for run in (judge, real_judge)
    )
    assert first.returncode == 0
    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_the_judge(name, tmp_path):
    (path := tmp_path / "endless.py").write_text("def calc_score(groups):\n    while True: pass\n")
    command = [sys.executable, "-m", "judge", path, "--dataset", "heart"]
    options = {"stderr": subprocess.PIPE, "preexec_fn": heed_ctrl_c}
    with no_orphans(), subprocess.Popen(command, **options) as process:
        judges = psutil.Process(process.pid)
        while not any(w.cpu_times().user > 0.1 for w in judges.children(recursive=True)):
            assert process.poll() is None
            time.sleep(0.02)
        os.kill(process.pid, getattr(signal, name))
        assert b"Traceback" not in process.communicate()[1]
        assert process.returncode in (130, -9)


@pytest.mark.parametrize("options", [[], ["--dataset", DATASETS / "heart.csv"]])
def test_the_plain_command_imports_no_heavy_library(options):
    done = judge(INFO_GAIN, *options, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout == "72.07\n" and "numpy" in imported
    heavy = {"chardet", "django", "jinja2", "msgspec", "numpy.ma", "pandas", "pebble"}
    heavy |= {"python_calamine", "scipy", "sklearn", "tabulate", "wcwidth", "hashlib", "json"}
    assert imported & heavy == set()


def test_practice_imports_nothing_that_only_a_class_needs(tmp_path):
    judge("new", tmp_path)
    shorten_runs(tmp_path)
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = judge("grade", tmp_path / "student", INFO_GAIN, env=environment)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "numpy" in imported
    assert imported & {"jinja2", "numpy.random", "scipy", "wcwidth"} == set()
