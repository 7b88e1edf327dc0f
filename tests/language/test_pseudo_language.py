"""Commands and their files hold no English that a translation cannot reach."""

import re
from string import Formatter

import pytest

from judge import check, evaluate
from judge.data.catalog import BUNDLED
from judge.language.sentences import ENGLISH_FOLDER, entries_of
from judge.language.translation import speaking
from judge.messages import Message
from tests.course.kit import EXAMPLES
from tests.language.pseudo import Page, english_in, pseudo_language
from tests.support import judge

NAMES = {"gini", "split", "judge", "full", "none", *BUNDLED}
"""Of a criterion, of this program, of kinds of confinement and of datasets."""
DATA = "".join(f"{n % 7},{'' if n == 3 else n},{'甲乙'[n > 20]}\n" for n in range(40))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "数据.csv").write_text(DATA, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with pseudo_language():
        yield tmp_path


def without_code(text):
    """The lines of a student's code in a traceback are indented."""
    return re.sub(r"(?m)^ {4}.*|^ +File .*|\bTrue$", "", text)


def test_every_kind_of_message_can_be_filled_in():
    """One that cannot is shown as its id."""
    for area in ENGLISH_FOLDER.iterdir():
        for name, entry in entries_of(area).items():
            fields = Formatter().parse(entry if isinstance(entry, str) else entry["other"])
            args = {
                key: [1, 2] if (spec or "").isalpha() and spec != "g" else 2
                for _, key, spec, _ in fields
                if key
            }
            message = Message(f"{area.stem}.{name}", **args | {"count": 2})
            with pseudo_language():
                assert not re.search("[A-Za-z]", str(message)), message
            with speaking("zh"):
                assert not str(message).startswith(message.id)


@pytest.mark.parametrize(
    "command",
    [
        "gini --dataset 数据.csv --holdout 0.25",
        "tree gini --dataset 数据.csv --explain",
        "compare gini info_gain --dataset 数据.csv",
        "datasets 数据.csv",
        "check gini",
        "gini --folds 0",
        "gini --dataset 无.csv",
        *(f"check {path} --as info_gain" for path in sorted(EXAMPLES.glob("[a-rt-z]*.py"))),
    ],
)
def test_commands(folder, command):
    run = judge(*command.split())
    assert "字" in run.stdout + run.stderr
    assert english_in(without_code(run.stdout + run.stderr)) <= NAMES


def test_clicks_errors(folder):
    assert english_in(judge("gini", "--no-such-option").stderr) <= {"judge", "run"}


def test_pictures_and_notebooks(folder):
    judge("tree", "gini", "--dataset", "数据.csv", "--out", "树.svg")
    judge("compare", "gini", "info_gain", "--dataset", "数据.csv", "--report", "比较.html")
    pages = [(folder / name).read_text(encoding="utf-8") for name in ("树.svg", "比较.html")]
    pages.append(check(EXAMPLES / "reversed-sign.py", "info_gain")._repr_html_())
    assert set().union(*(Page(page).english for page in pages)) <= NAMES
    assert english_in(str(evaluate("gini", ([[n] for n in range(20)], [0, 1] * 10)))) <= NAMES
