"""Reference scores in somebody's repository. The starter's scores are the original's."""

import json
import shutil
import subprocess
import sys

import pytest

from judge.regression.pinning import new_row, pin
from judge.regression.rerun import read_reruns
from judge.regression.score_table import ReferenceScore, append_row, read_rows, write_scores
from judge.regression.verification import verify
from judge.support.errors import InputError
from tests.support import SUBMISSIONS, judge, judge_json

HEADER = "submission,dataset,options,score\n"


@pytest.fixture
def table(tmp_path):
    shutil.copy(SUBMISSIONS / "starter.py", tmp_path)
    (tmp_path / "broken.py").write_text("def calc_score(groups):\n    return 1 / 0\n")
    return tmp_path / "reference_scores.csv"


def test_no_score_of_the_judges_own_has_drifted(tmp_path):
    result = judge_json("verify", cwd=tmp_path)
    own = SUBMISSIONS / "reference_scores.csv"
    assert (result["table"], result["moved"]) == (str(own), 0)
    assert len(result["rows"]) == len(read_rows(own))


def test_the_table_in_this_folder_is_verified_and_then_updated(table):
    before = HEADER + "starter.py,heart,--seed 19260817,60.00\n"
    table.write_text(before)
    done = judge("verify", cwd=table.parent)
    assert (done.returncode, table.read_text()) == (1, before)
    assert done.stdout.splitlines() == [
        "starter.py on heart --seed 19260817: 60.00 -> 66.70",
        "1 of 1 scores moved in reference_scores.csv.",
    ]
    assert judge("verify", table, "--update").returncode == 0
    assert table.read_bytes() == before.replace("60.00", "66.70").encode()


def test_a_new_failure_is_explained_and_recorded_only_when_asked(table):
    table.write_text(HEADER + "broken.py,heart,,66.70\nstarter.py,heart,,1\n")
    done = judge("verify", table, "--update")
    assert (done.returncode, "ZeroDivisionError" in done.stdout) == (1, True)
    assert [row.score for row in read_rows(table)] == ["66.70", "66.70"]

    done = judge("verify", table, "--update", "--accept-failures", "--json")
    rows = json.loads(done.stdout)["rows"]
    assert [(row["score"], row["updated"]) for row in rows] == [("RE", True), ("66.70", False)]
    assert (done.returncode, read_rows(table)[0].score) == (0, "RE")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (HEADER + "a.py,heart,--folds 3,1.00\n\nb.py,heart,,{}", "2.00", "66.70"),
        ('Score,Why,Submission,Dataset\n1,"a,\nb",a.py,x\n "{}",=déjà,b.py,x\n', "", "66.70"),
        ("Scores\r\n;;\r\nsubmission;dataset;score\r\na;x;1\r\nb;x; {} \r\n;;\r\n", "7,5", "66,70"),
        (HEADER + "a.py,heart,,1\nb.py,heart{}\n", "", ",,66.70"),
    ],
)
def test_an_update_changes_the_score_and_no_other_byte(table, text, old, new, encoding):
    table.write_bytes(text.format(old).encode(encoding))
    write_scores(table, {read_rows(table)[1]: "66.70"})
    assert table.read_bytes() == text.format(new).encode(encoding)


def test_scores_go_to_their_own_rows_in_a_table_that_was_edited_meanwhile(table):
    table.write_text(HEADER + "starter.py,heart,,1\nstarter.py,haberman,,2\n")
    verification = verify(table, on_progress=lambda fraction: None)
    table.write_text(HEADER + "gini,car,,3\nstarter.py,heart,,1\n")
    verification.update(accept_failures=False)
    assert table.read_text() == HEADER + "gini,car,,3\nstarter.py,heart,,66.70\n"
    assert [each.row.dataset for each in verification.unsettled] == ["haberman"]


def test_a_row_is_appended_in_the_tables_own_style(table):
    table.write_bytes(before := b"score;why;options;dataset;submission\r\n1;;;heart;a.py")
    append_row(table, ReferenceScore("b;é.py", "car", "seed=1", "OK"))
    assert table.read_bytes() == before + '\r\nOK;;seed=1;car;"b;é.py"\r\n'.encode()


def test_pinned_runs_and_checks_become_pytest_cases(table):
    def status(*arguments):
        return judge("pin", *arguments, "--table", "tests/scores.csv", cwd=table.parent).returncode

    assert status("starter.py", "--dataset", "haberman", "--seed", "19260817") == 0
    assert status("gini", "--as", "gini") == 0
    assert status("gini", "--as", "gini") == 2
    assert status("broken.py") == 1
    scores = table.parent / "tests/scores.csv"
    rows = "../starter.py,haberman,seed=19260817,65.32\ngini,check,as=gini,OK\n"
    assert scores.read_text() == HEADER + rows

    scores.write_text(HEADER + rows + "../starter.py,check,as=gini,OK\n")
    (table.parent / "tests/test_scores.py").write_text(
        "from judge.testing import reference_tests\n"
        "test_scores = reference_tests('tests/scores.csv')\n"
    )
    command = [sys.executable, "-m", "pytest", "-q"]
    report = subprocess.run(command, cwd=table.parent, capture_output=True, text=True).stdout
    assert "1 failed, 2 passed" in report
    assert "../starter.py checked as=gini: OK -> WA" in report


@pytest.mark.parametrize(
    ("options", "id"),
    [
        ("sede=1", "options.unknown"),
        ("as=gini", "options.unknown"),
        ("seed=1 seed=2", "options.conflict"),
        ("header no-header", "options.conflict"),
        ("folds=1", "options.whole"),
        ("--seed", "regression.needs_value"),
        ("header=no", "regression.takes_no_value"),
        ("label='a", "regression.open_quote"),
    ],
)
def test_a_bad_option_is_named_before_anything_runs(table, options, id):
    table.write_text(f"{HEADER}starter.py,heart,{options},66.70\n")
    with pytest.raises(InputError) as caught:
        read_reruns(table)
    assert caught.value.message.find(id)
    assert caught.value.message.find("regression.with_options").args["options"] == options


@pytest.mark.parametrize(
    ("dataset", "options", "id"),
    [
        ("-", {}, "regression.piped_dataset"),
        ("heart", {"validation": "-"}, "regression.piped_dataset"),
        ("heart", {"criterion": "gini"}, "regression.not_for_a_check"),
        (None, {"classes": 3, "seed": 1}, "regression.not_for_a_check"),
        (None, {"seed": 1, "folds": 2}, "regression.pinned_already"),
    ],
)
def test_what_cannot_be_pinned(table, dataset, options, id):
    table.write_text(before := HEADER + "gini,heart,--folds 2 --seed 1,\n")
    with pytest.raises(InputError) as caught:
        pin(table, new_row(table, "gini", dataset, False, **options), accept_failures=True)
    assert (caught.value.message.id, table.read_text()) == (id, before)


def test_files_in_the_options_are_found_from_the_table(table):
    (table.parent / "my rows.csv").write_text("x,y\n1,a\n2,b\n")
    files = "--dataset", "my rows.csv", "--test", "my rows.csv", "--table", "in/scores.csv"
    assert judge("pin", "gini", *files, cwd=table.parent).returncode == 0
    scores = table.parent / "in/scores.csv"
    row = ReferenceScore("gini", "../my rows.csv", "'test=../my rows.csv'", "100.00")
    assert (read_rows(scores), judge_json("verify", scores)["moved"]) == ([row], 0)


def test_reference_tests_need_no_command_line():
    code = "import sys, judge.testing; sys.exit('click' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
