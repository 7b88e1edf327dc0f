import json
import os
import re
from statistics import fmean, stdev

import numpy as np
import pytest
from scipy import stats

from judge import evaluate
from submissions.info_gain import calc_score
from tests import browser
from tests.support import ROOT, SUBMISSIONS, judge, judge_json

INFO_GAIN, GINI = str(SUBMISSIONS / "info_gain.py"), str(SUBMISSIONS / "gini.py")
SMALL = ("--folds", 4, "--repeats", 2)


def results(record, table=0):
    return {row["name"]: row for row in record["datasets"][table]["results"]}


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "raises.py").write_text("def calc_score(groups):\n    raise ValueError('oops')\n")
    (folder / "damaged.ipynb").write_text("{")
    broken = folder / "raises.py", folder / "damaged.ipynb"
    return "compare", *broken, INFO_GAIN, GINI, "--dataset", "haberman", *SMALL


@pytest.fixture(scope="module")
def record(arguments):
    return judge_json(*arguments, "--jobs", 3)


def test_a_row_is_what_the_judge_gives_at_each_seed(record):
    runs = [evaluate(calc_score, "haberman", seed, 4) for seed in (19260817, 19260818)]
    row, trees = results(record)[INFO_GAIN], runs[0].trees + runs[1].trees
    assert row["precisions"] == [run.precision for run in runs]
    assert row["mean"] == pytest.approx(fmean(row["precisions"]))
    assert row["spread"] == pytest.approx(stdev(runs[0].folds + runs[1].folds))
    assert row["training"] == pytest.approx(fmean(run.training_precision for run in runs))
    assert row["size"]["nodes"] == fmean(map(len, trees))
    assert np.sum(row["confusion"]) == 2 * 306


def test_gaps_are_tested_against_the_best(record):
    best, *others = record["datasets"][0]["results"][:3]
    assert (best["name"], best["p_value"]) == ("majority class", None)
    assert best["mean"] == pytest.approx(100 * 225 / 306, abs=0.01)
    for row in others:
        paired = stats.ttest_rel(np.ravel(best["folds"]), np.ravel(row["folds"]))
        expected = 2 * stats.t.sf(paired.statistic / np.sqrt(1 + 8 / 3), 7)
        assert row["p_value"] == pytest.approx(expected)
        assert row["significant"] == (row["adjusted_p_value"] < 0.05)


def test_the_results_are_the_same_for_any_jobs(arguments, record):
    alone = judge_json(*arguments, "--jobs", 1)
    first, second = (re.sub(r'"cpu_seconds": [^,]*', "", json.dumps(r)) for r in (record, alone))
    assert first == second


def test_failures_come_last_and_stop_nobody(arguments):
    run = judge(*arguments)
    lines = run.stdout.splitlines()
    assert (run.returncode, lines[0]) == (1, "haberman: 306 rows, 4 folds, 2 seeds from 19260817")
    assert re.match(r"majority class +73.5\d +\S+ +best ", lines[3])
    assert [line.split()[-1] for line in lines[6:8]] == ["RE", "CE"]
    assert "ValueError: oops" in run.stdout
    assert "the notebook is damaged" in run.stdout


def test_a_hold_out_gets_mcnemars_test_and_says_how_little_that_is():
    arguments = "compare", INFO_GAIN, "--dataset", "car", "--holdout", 378, "--repeats", 1
    rows = results(judge_json(*arguments))
    # The majority says unacc. The tree gets 47 rows of other classes, and loses 3 of unacc.
    assert rows["majority class"]["p_value"] == pytest.approx(stats.binomtest(3, 50).pvalue)
    interval = stats.binomtest(264, 378).proportion_ci(method="wilson")
    assert rows[INFO_GAIN]["interval"] == pytest.approx(100 * np.array(interval), abs=0.01)
    assert "cannot show which method is better" in " ".join(judge(*arguments).stdout.split())


def test_seed_0_is_not_repeated_as_seed_1():
    record = judge_json("compare", GINI, "--seed", 0, "--max-depth", 0, "--repeats", 3)
    assert record["seeds"] == [0, 2, 3]


def test_the_baselines_join_the_table():
    run = judge("compare", GINI, "--baselines", "--holdout", 97, "--repeats", 1)
    assert (run.returncode, run.stderr) == (0, "")
    assert {line.split("  ")[0] for line in run.stdout.splitlines()[3:12]} == {
        *(GINI, "majority class", "naive Bayes", "least squares", "ridge", "lasso"),
        *("linear SVM", "multilayer perceptron", "scikit-learn tree"),
    }


def test_only_the_baselines_need_scikit_learn_or_scipy(tmp_path):
    for name in ("sklearn", "scipy"):
        (tmp_path / f"{name}.py").write_text("raise ModuleNotFoundError('absent')")
    bare = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}
    assert judge("compare", GINI, *SMALL, "--max-depth", 1, env=bare).returncode == 0
    run = judge("compare", GINI, "--baselines", env=bare)
    assert (run.returncode, "[baselines]" in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["no-such-file.py"], "cannot read no-such-file.py"),
        (["--holdout", 5000], "leaves none"),
        (["--report", "answer.py"], "ends in .html"),
    ],
)
def test_bad_usage(options, words, tmp_path):
    run = judge("compare", GINI, *options, cwd=tmp_path)
    assert (run.returncode, run.stdout, words in run.stderr) == (2, "", True)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    name = "<img data-injected>"
    rows = "".join(f"{n},{name if n % 5 else 'other'}\n" for n in range(20))
    (folder / "marked.csv").write_text(f"{name},class\n{rows}")
    hostile = folder / f"{name}{'x' * 150}.py"
    hostile.write_text(f"raise ValueError({browser.INJECTION!r})")
    (folder / f"{name}.py").write_bytes((SUBMISSIONS / "gini.py").read_bytes())
    datasets = "--dataset", "car", "--dataset", folder / "marked.csv"
    page = folder / "report.html"
    judge("compare", hostile, folder / f"{name}.py", *datasets, *SMALL, "--report", page)
    return page


@pytest.mark.parametrize("width", [360, 1280])
def test_the_report_fits_and_keeps_text_as_text(report, width):
    selectors = [".scores", ".plot circle", ".matrix", "svg.tree", "[src], link"]
    counting = f"{selectors}.map(s => document.querySelectorAll(s).length)"
    page = browser.load(report, width, evaluate=counting)
    assert (page.overflows, page.injected, page.value) == (False, False, [2, 4, 4, 2, 0])
    assert browser.INJECTION in page.text
    assert "70.02" in page.text
