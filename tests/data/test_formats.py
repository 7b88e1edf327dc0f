"""ARFF files, workbooks, and tables in memory."""

import datetime
import io

import numpy as np
import openpyxl
import pytest

from judge.data.load import load_dataset
from judge.data.options import ReadOptions
from judge.support.errors import InputError

ARFF = """% A comment
@RELATION 'play tennis'
@attribute\t'the sky'\t{sunny, 'light, rain', NA, unused}  % as declared
@attribute heat INTEGER [0, 100]
@attribute play{yes,no}

@DATA
'light, rain',2.5,no
% between rows
NA, ?, yes
?,7,yes
{1 4, 2 no}
"""


def test_arff(read, rows_of):
    dataset = read(ARFF)
    assert dataset.attributes[0].name == "the sky"
    assert dataset.attributes[0].values == ("sunny", "light, rain", "NA", "?")
    assert dataset.classes == ("yes", "no")
    assert rows_of(dataset) == [
        ["light, rain", 2.5, "no"],
        ["NA", None, "yes"],
        ["?", 7, "yes"],
        ["sunny", 4, "no"],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "foggy,1,yes", "line 13, column 1 .*'foggy' is not one of"),
        (ARFF + "sunny,warm,yes", "line 13, column 2 .*'warm' is not a number"),
        (ARFF + "sunny,1", "line 13 does not hold the 3 values"),
        (ARFF.replace("INTEGER", "relational"), "line 4: .* does not declare"),
        (ARFF.replace("@DATA", ""), "no @data line"),
    ],
)
def test_bad_arff(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SHEET = [["a", "b", "windy"], [1.234, "0,5", True], [987, "#DIV/0!", False], [None, "2", True]]
SHEET_ROWS = [[1.234, 0.5, "True"], [987, None, "False"], [None, 2, "True"]]


def test_the_table_is_found_in_a_workbook(read, rows_of):
    moved = [["Results"], [], *([None, *row] for row in SHEET)]
    assert rows_of(read(workbook(notes=[["Read me"]], data=moved))) == SHEET_ROWS


def test_two_tables_need_a_sheet(read, rows_of):
    book = workbook(harness=[[0, 1], [2.5, 1, 1], [3, 0, -1]], table=SHEET)
    with pytest.raises(InputError, match=r"'harness', 'table'.*--sheet"):
        read(book)
    assert rows_of(read(book, sheet="Table")) == SHEET_ROWS
    assert rows_of(read(book, sheet=1)) == [[2.5, "1", "1"], [3, "0", "-1"]]
    with pytest.raises(InputError, match="no sheet 'other'"):
        read(book, sheet="other")


def test_a_number_that_became_a_date_is_named(read):
    rows = [["a", "y"], *([at + 0.5, at % 2] for at in range(12)), [datetime.date(2024, 5, 1), 0]]
    with pytest.raises(InputError, match=r"row 14, column 1 .*2024-05-01"):
        read(workbook(data=rows))


def test_a_damaged_workbook(read):
    with pytest.raises(InputError, match="no readable xlsx"):
        read(workbook(data=SHEET)[:900])


def test_a_data_frame(rows_of):
    pandas = pytest.importorskip("pandas")
    sizes = pandas.Categorical(["big", "small", None], ["small", "big"], ordered=True)
    frame = pandas.DataFrame(
        {
            "count": pandas.array([1, None, 3], dtype="Int64"),
            "size": sizes,
            "zone": pandas.Categorical([7, 10, 7]),
            "word": ["x", None, "y"],
            "ok": [True, False, True],
        }
    )
    rows = [[1, "big", "7", "x", "True"], [None, "small", "10", "?", "False"]]
    dataset = load_dataset(frame)
    assert rows_of(dataset) == [*rows, [3, "?", "7", "y", "True"]]
    assert dataset.attributes[1].values == ("small", "big", "?")
    pair = load_dataset((frame.drop(columns="ok"), frame["ok"]))
    assert (rows_of(pair), pair.label_name) == (rows_of(dataset), "ok")
    assert load_dataset(frame, ReadOptions(label="zone")).classes == ("7", "10")


def test_arrays_and_lists(rows_of):
    cells = np.array([[0.1, np.nan], [1 / 3, 2]])
    assert rows_of(load_dataset((cells, np.array([1, 0])))) == [[0.1, None, "1"], [1 / 3, 2, "0"]]
    rows = [[1 / 3, "red", "yes"], [None, "blue", "no"]]
    assert rows_of(load_dataset(([row[:2] for row in rows], ["yes", "no"]))) == rows
    assert rows_of(load_dataset(rows)) == rows


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (([[1], [2]], [1]), "X has 2 rows, but y has 1"),
        (([[1], [2, 3]], [1, 0]), "all of one length"),
        (([[1], [2]], [[1, 0], [0, 1]]), "one label for each row"),
        ((np.array([[1], [np.inf]]), [1, 0]), "row 2, column 1: 'inf' is infinite"),
        (np.empty((0, 3)), "no rows"),
        (None, "A dataset is a name, a path"),
    ],
)
def test_bad_arrays(source, message):
    with pytest.raises(InputError, match=message):
        load_dataset(source)
