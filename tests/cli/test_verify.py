import shutil

import pytest

from tests.support import SUBMISSIONS, judge


@pytest.fixture
def table(tmp_path):
    shutil.copy(SUBMISSIONS / "starter.py", tmp_path)
    return tmp_path / "scores.csv"


def test_no_reference_score_has_drifted():
    done = judge("verify")
    assert (done.returncode, done.stdout[:5]) == (0, "0 of ")


def test_a_moved_score_is_shown_and_then_updated(table):
    before = (
        "submission,dataset,options,score,why\nstarter.py,heart,--seed 19260817,60.00,keep me\n"
    )
    table.write_text(before)
    done = judge("verify", table)
    assert done.returncode == 1
    assert "starter.py on heart --seed 19260817: 60.00 -> 66.70" in done.stdout  # The original's.
    assert table.read_text() == before

    assert judge("verify", table, "--update").returncode == 0
    assert "66.70,keep me" in table.read_text(encoding="utf-8-sig")
    assert judge("verify", table).returncode == 0


def test_a_table_that_went_through_a_spreadsheet(table):
    table.write_text("Scores\r\n\r\nSubmission;Dataset;Options;Score\r\nstarter.py;heart;;66,7\r\n")
    assert judge("verify", table).stdout == "0 of 1 scores moved.\n"


def test_a_misspelt_option_is_named_before_anything_runs(table):
    table.write_text("submission,dataset,options,score\nstarter.py,heart,sede=1,66.70\n")
    done = judge("verify", table)
    assert done.returncode == 2
    assert "'sede=1'" in done.stderr
