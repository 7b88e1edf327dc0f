import json
import os
import re
import threading
from statistics import fmean, stdev
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from judge import compare, evaluate
from judge.cli.compare import command
from judge.messages import Message
from submissions.info_gain import calc_score
from tests import browser
from tests.support import ROOT, SUBMISSIONS, judge, judge_json
from tests.tables import refused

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


def test_gaps_are_tested_against_the_best_submission_though_the_majority_leads(record):
    [table] = record["datasets"]
    majority, best, second = table["results"][:3]
    assert (table["against"], best["p_value"], table["majority_unbeaten"]) == (
        best["name"],
        None,
        True,
    )
    assert (table["label"], table["classes"]) == ("five_year_outcome", ["survived", "died"])
    assert majority["mean"] == pytest.approx(100 * 225 / 306, abs=0.01)
    assert majority["gap"] < 0 <= second["gap"]
    for row in majority, second:
        paired = stats.ttest_rel(np.ravel(best["folds"]), np.ravel(row["folds"]))
        expected = 2 * stats.t.sf(abs(paired.statistic) / np.sqrt(1 + 8 / 3), 7)
        assert row["p_value"] == pytest.approx(expected)
        assert row["significant"] == (row["adjusted_p_value"] < 0.05)


def test_the_results_are_the_same_for_any_jobs(arguments, record):
    alone = judge_json(*arguments, "--jobs", 1)
    first, second = (re.sub(r'"cpu_seconds": [^,]*', "", json.dumps(r)) for r in (record, alone))
    assert first == second


def test_failures_come_last_and_stop_nobody(record):
    rows = record["datasets"][0]["results"]
    assert [row["verdict"] for row in rows] == ["OK", "OK", "OK", "RE", "CE"]
    assert (record["verdict"], "ValueError: oops" in rows[3]["message"]) == ("CE", True)


def test_the_text():
    options = "--dataset", "haberman", "--max-depth", 0, "--folds", 3, "--repeats", 2, "--jobs", 1
    run = judge("compare", "gini", *options)
    # A tree of depth 0 is the majority class: 75 of each fold's 102 rows.
    assert re.sub(r"(?m)\d\.\d\d$", "#.##", run.stdout).splitlines() == [
        "haberman: 306 rows, 3 folds, 2 seeds from 19260817, --max-depth 0; "
        "predicts five_year_outcome (survived, died); by accuracy",
        "",
        "Method           Mean    SD  Standing       Gap      p  Training  Leaves  Depth  CPU s",
        "gini            73.53  0.00  best                          73.53     1.0    0.0   #.##",
        "majority class  73.53  0.00  within noise  0.00  1.000     73.53                  #.##",
        "",
        "No tree beats the majority class on haberman. Always answering the commonest class "
        "scores 73.53.",
        "",
        'SD is over folds. Gap is how far a mean is below the "best" or "reference" row. "Worse" '
        'and "better"',
        'mean p < 0.05, by the corrected resampled t-test with Holm\'s adjustment. "Within noise" '
        "means that",
        "this data shows no difference between the two.",
    ]


def test_jobs_beside_another_thread():
    """As in a notebook, where processes cannot be forked."""
    settings = {"datasets": "haberman", "folds": 2, "repeats": 1, "max_depth": 1}
    waiting = threading.Timer(600, int)
    waiting.start()
    try:
        beside = compare("gini", jobs=2, **settings)["haberman"]["gini"]
    finally:
        waiting.cancel()
        waiting.join()
    assert (beside.verdict, beside.folds) == (
        "OK",
        compare("gini", **settings).tables[0]["gini"].folds,
    )


def test_a_guessed_label_is_doubted_once():
    rows = [[at % 3, at % 4 == 0] for at in range(24)]
    [table] = compare([calc_score, "gini"], rows, folds=2, repeats=1, max_depth=0).tables
    assert [note.id for note in table.note_messages] == ["data.no_better_than_guessing"]
    assert evaluate(calc_score, rows, folds=2, max_depth=0).note_messages == table.note_messages


def test_a_hold_out_gets_mcnemars_test():
    arguments = "compare", INFO_GAIN, "--dataset", "car", "--holdout", 378, "--repeats", 1
    rows = results(judge_json(*arguments))
    # The majority says unacc. The tree gets 47 rows of other classes, and loses 3 of unacc.
    assert rows["majority class"]["p_value"] == pytest.approx(stats.binomtest(3, 50).pvalue)
    interval = stats.binomtest(264, 378).proportion_ci(method="wilson")
    assert rows[INFO_GAIN]["interval"] == pytest.approx(100 * np.array(interval), abs=0.01)


def test_seed_0_is_not_repeated_as_seed_1():
    record = judge_json("compare", GINI, "--seed", 0, "--max-depth", 0, "--repeats", 3)
    assert record["seeds"] == [0, 2, 3]


def test_the_baselines_join_the_table():
    options = "--baselines", "--holdout", 250, "--repeats", 1, "--jobs", 1, "--json"
    run = judge("compare", GINI, *options)
    assert (run.returncode, run.stderr) == (0, "")
    assert set(results(json.loads(run.stdout))) == {
        *(GINI, "majority class", "naive Bayes", "least squares", "ridge", "lasso"),
        *("linear SVM", "multilayer perceptron", "scikit-learn tree"),
    }


def test_only_the_baselines_need_scikit_learn(tmp_path):
    (tmp_path / "sklearn.py").write_text("raise ModuleNotFoundError('absent')")
    bare = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}
    assert judge("compare", GINI, *SMALL, "--max-depth", 1, "--jobs", 1, env=bare).returncode == 0
    run = judge("compare", GINI, "--baselines", env=bare)
    needs = Message("comparison.needs_scikit_learn", option="--baselines", error="absent")
    assert (run.returncode, str(needs) in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ("--dataset heart wdbc", refused("comparison.dataset_as_submission", source="wdbc")),
        ("car.csv", refused("comparison.dataset_as_submission", source="car.csv")),
        ("--dataset heart --dataset car --label 1", refused("comparison.different_labels")),
        ("--dataset heart --dataset car --label 1,2,3", refused("comparison.label_count")),
        ("--against majority_class", refused("text.did_you_mean", name="majority class")),
        ("--metric acuracy", refused("options.choice", value="'acuracy'")),
        ("--plot ranks.svg", refused("comparison.plot_needs_datasets")),
        ("--dataset a.csv --csv ./a.csv", refused("comparison.csv_is_dataset")),
        ("--validation a.csv --csv a.csv", refused("comparison.csv_is_dataset")),
        ("--repeats 0", refused("options.whole", least=1, most=1000)),
    ],
)
def test_bad_usage(options, refusal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with refusal:
        command.main([GINI, *options.split()], standalone_mode=False)


@pytest.mark.parametrize(
    "options", [["no-such-file.py"], ["--holdout", 5000], ["--report", "a.py"]]
)
def test_a_mistake_stops_the_command_before_anything_runs(options, tmp_path):
    run = judge("compare", GINI, *options, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")


def test_built_in_names_over_several_datasets_with_a_label_for_each(tmp_path):
    (tmp_path / "first.csv").write_text("kind,x\n" + "a,1.5\nb,2.5\nb,3.5\n" * 4)
    files = "--csv", "out.csv", "--plot", "out.svg"
    datasets = "--dataset", "heart", "--dataset", "first.csv", "--label", ",1"
    options = *SMALL, "--max-depth", 1, "--metric", "auc", "--against", "majority"
    run = judge("compare", "gini", *datasets, *options, *files, cwd=tmp_path)
    assert re.findall(r"(\w+) \(\w+, \w+\)", run.stdout) == ["diagnosis", "kind"]
    assert re.search(r"\ngini +1.00 +2 +0 +0\n", run.stdout)
    table = pd.read_csv(tmp_path / "out.csv").set_index(["dataset", "method"])
    assert table.loc["first.csv", "gini"][["mean", "gap", "standing", "wins"]].tolist() == [
        *(100, -50, "better", 2)
    ]
    assert "gini " in ElementTree.parse(tmp_path / "out.svg").getroot().itertext()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    name = "<img data-injected>"
    rows = "".join(f"{n},{name if n % 5 else 'other'}\n" for n in range(20))
    (folder / "marked.csv").write_text(f"{name},class\n{rows}")
    hostile = folder / f"{name}{'x' * 150}.py"
    hostile.write_text(f"def calc_score(groups):\n    raise ValueError({browser.INJECTION!r})")
    (folder / f"{name}.py").write_bytes((SUBMISSIONS / "gini.py").read_bytes())
    datasets = "--dataset", "car", "--dataset", folder / "marked.csv"
    page = folder / "report.html"
    options = "--max-depth", 4, "--folds", 2, "--repeats", 2, "--report", page
    judge("compare", hostile, folder / f"{name}.py", *datasets, *options)
    return page


@pytest.mark.parametrize("width", [360, 1280])
def test_the_report_fits_and_keeps_text_as_text(report, width):
    selectors = [".scores", ".plot circle", ".matrix", "svg.tree", "svg.ranks", "[src], link"]
    counting = f"{selectors}.map(s => document.querySelectorAll(s).length)"
    page = browser.load(report, width, evaluate=counting)
    assert (page.overflows, page.injected, page.value) == (False, False, [2, 4, 4, 2, 1, 0])
    assert browser.INJECTION in page.text
    assert "70.02" in page.text


def test_a_confusion_matrix_is_as_wide_as_its_class_names(tmp_path):
    rows = [[at % 7, ("versicolor", "virginica")[at % 2]] for at in range(12)]
    page = tmp_path / "report.html"
    page.write_text(compare(calc_score, rows, folds=2, repeats=1).to_html(), "utf-8")
    cut = "[...document.querySelectorAll('.card .scroll')].map(e => e.scrollWidth > e.clientWidth)"
    assert browser.load(page, 1000, evaluate=cut).value == [False, False]


def test_a_plot_that_cannot_be_drawn_is_not_left_out_in_silence(tmp_path):
    (tmp_path / "broken.py").write_text("def calc_score(")
    datasets = "--dataset", "heart", "--dataset", "haberman"
    run = judge("compare", "broken.py", *datasets, *SMALL, "--plot", "a.svg", cwd=tmp_path)
    assert str(Message("comparison.no_plot")) in run.stderr
