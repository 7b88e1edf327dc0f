"""What earlier releases wrote. The files under `release-*` are as those releases left them."""

import shutil
import sys
from datetime import datetime, timezone

import pytest

from judge.course.assignment import read_assignment
from tests.course.kit import FIXTURES, edit, rows
from tests.support import judge, judge_json

COURSE = FIXTURES / "release-0.2" / "course"


def test_the_keys_that_the_second_release_added():
    read = read_assignment(COURSE / "homework")
    deadline, (entropy, gain, run, unseen) = read.deadline, read.tests
    assert deadline.due == datetime(2027, 3, 1, 15, 59, 59, tzinfo=timezone.utc)
    assert (str(deadline.timezone), deadline.percent_per_day, deadline.days) == (
        "Asia/Shanghai",
        10,
        3,
    )
    assert (read.counts, read.attempts, read.install) == ("best", 2, "split-judge==0.2.0")
    assert read.leaderboard == ("Run", "Unseen") and unseen.shows_precision
    assert entropy.function.takes_labels and entropy.function.names()[0] == "entropy"
    assert (gain.function.names()[0], run.needs, run.spec.repeats) == ("gain", ("Gain",), 2)
    at_home = read_assignment(COURSE / "homework" / "student")
    assert (at_home.practice, at_home.max_points, at_home.deadline) == (True, 10, deadline)


@pytest.mark.skipif(sys.platform != "linux", reason="grading needs confinement")
def test_the_output_folder_of_the_second_release(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(COURSE, tmp_path, dirs_exist_ok=True))
    command = "grade homework class --out grades --roster roster.csv --gradebook gradebook.csv"
    old, new = COURSE / "grades", tmp_path / "grades"
    # That release took any late work from Canvas for one day late.
    assert judge(*command.split()).returncode == 3
    assert [
        (r["student"], r["before"], r["after"]) for r in rows(new / "changes.csv").values()
    ] == [("Third", "9", "")]
    edit(new / "late-days.csv", "Third,,", "Third,1,")
    assert judge(*command.split()).returncode == 0

    after = rows(new / "grades.csv")
    for name, row in rows(old / "grades.csv").items():
        values = {key: row[key] for key in row.keys() - {"verdict", "reason", "notes"}}
        assert values.items() <= after[name].items()
    for name in ("gradebook-filled.csv", "overrides.csv"):
        assert (new / name).read_bytes() == (old / name).read_bytes()
    assert "Amber Magnolia d4bdd6" in (new / "feedback" / "1.txt").read_text()  # Its pseudonym.


@pytest.mark.parametrize(
    ("release", "scores"),
    [("0.1", ["65.32", "63.98", "58.20"]), ("0.2", ["65.32", "74.41", "WA", "OK"])],
)
def test_a_table_of_reference_scores(release, scores):
    table = FIXTURES / f"release-{release}" / "scores" / "reference_scores.csv"
    found = judge_json("verify", table)["rows"]
    assert [(row["recorded"], row["score"]) for row in found] == [(each, each) for each in scores]
