"""ARFF, KEEL, Orange, LIBSVM, gzip, workbooks, and tables in memory."""

import datetime
import gzip
import io
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from judge.data.load import load_dataset
from judge.data.read_options import ReadOptions
from judge.support.errors import InputError, JudgeError
from tests.tables import refused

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
    ("text", "refusal"),
    [
        (ARFF + "foggy,1,yes", refused("data.not_declared", line=13, column=1)),
        (ARFF + "sunny,warm,yes", refused("data.not_a_number", line=13, column=2)),
        (ARFF + "sunny,1", refused("data.arff_row", line=13, width=3)),
        (ARFF.replace("INTEGER", "relational"), refused("data.arff_attribute", line=4)),
        (ARFF.partition("@DATA")[0], refused("data.arff_no_data")),
    ],
)
def test_bad_arff(read, text, refusal):
    with refusal:
        read(text)


@pytest.mark.parametrize(
    "row",
    ["sunny\t3\tno", "sunny 3  no", "sunny,3,no% note", "'sunny',\t\"3\" , no % it's, a note"],
)
def test_arff_rows_in_any_spelling(read, rows_of, row):
    assert rows_of(read(ARFF + row))[-1] == ["sunny", 3, "no"]


def test_keel_declares_its_label_and_its_inputs(read, rows_of):
    dataset = read(
        "@relation fruit\n@attribute ripe {no, yes}\n@attribute mass real[1.0, 5.0]\n"
        "@attribute crate integer [1, 2]\n@attribute shelf {a, b}\n@inputs mass, shelf\n"
        "@outputs ripe\n@data\nno, 1.5, 1, a\nyes, <null>, 2, b\n"
    )
    assert (dataset.label_name, rows_of(dataset)) == (
        "ripe",
        [[1.5, "a", "no"], [None, "b", "yes"]],
    )


ORANGE_ROWS = "no\tAda\t1.5\t4\nyes\tBo\t2.5\t2\nno\tAda\t?\t4\n"


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize(
    ("declared", "classes"),
    [
        ("d\tstring\tc\td\nclass\tmeta\t\t\n", ("no", "yes")),
        ("discrete\td\tcontinuous\td\nc\ti\n", ("no", "yes")),
        ("yes no\ts\tc\t2 4\nclass\n", ("yes", "no")),
    ],
)
def test_orange_declares_types_and_roles(read, rows_of, declared, classes, separator):
    dataset = read(("ripe\tname\tmass\tlegs\n" + declared + ORANGE_ROWS).replace("\t", separator))
    assert (dataset.label_name, dataset.classes) == ("ripe", classes)
    assert rows_of(dataset) == [[1.5, "4", "no"], [2.5, "2", "yes"], [None, "4", "no"]]


def test_orange_with_no_flags(read, rows_of):
    text = "legs\tripe\nd\td\n\t\n4\tno\n2\tyes\n"
    assert rows_of(read(text)) == [["4", "no"], ["2", "yes"]]


def test_letters_are_not_taken_for_orange_types(read):
    assert len(read("cap,class\n" + "c,d\nc,c\ns,d\ns,c\n" * 3)) == 12


def test_a_declared_label_of_measurements_is_refused(read):
    rows = "".join(f"{at / 4}\t{at % 2}\n" for at in range(12))
    with refused("data.declared_is_no_label", values=12):
        read("price\triver\nc\td\nclass\t\n" + rows)


def test_libsvm(read, rows_of):
    text = "+1 1:0.5 3:-1 # first\n-1 2:2e1\n\n-1\n"
    assert rows_of(read(text)) == [[0.5, 0, -1, "1"], [0, 20, 0, "-1"], [0, 0, 0, "-1"]]
    with refused("data.libsvm_pair", line=5, text="'2:x'"):
        read(text + "1 2:x")
    with refused("sheets.too_many_columns"):
        read(text + "1 999999999:1")


def test_gzip(read, rows_of):
    packed = gzip.compress(ARFF.encode())
    assert rows_of(read(packed)) == rows_of(read(ARFF))
    with refused("sheets.damaged_gzip"):
        read(packed[:-20])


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
    with refused("sheets.which_sheet", names=["'harness'", "'table'"]):
        read(book)
    assert rows_of(read(book, sheet="Table")) == SHEET_ROWS
    assert rows_of(read(book, sheet=1)) == [[2.5, "1", "1"], [3, "0", "-1"]]
    with refused("sheets.no_sheet", name="'other'"):
        read(book, sheet="other")


def test_a_number_that_became_a_date_is_named(read):
    rows = [["a", "y"], *([at + 0.5, at % 2] for at in range(12)), [datetime.date(2024, 5, 1), 0]]
    with refused("data.stray_word", line=14, column=1, text="'2024-05-01'"):
        read(workbook(data=rows))


def test_an_ods_workbook(read, rows_of):
    rows = "".join(
        '<table:table-row><table:table-cell office:value-type="float" '
        f'office:value="{number}"/><table:table-cell office:value-type="string">'
        f"<text:p>{word}</text:p></table:table-cell></table:table-row>"
        for number, word in [(1.5, "no"), (2, "yes"), (7, "no")]
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<a><table:table table:name="t">{rows}</table:table></a>')
    assert rows_of(read(file.getvalue())) == [[1.5, "no"], [2, "yes"], [7, "no"]]


def with_more_rows(xml):
    """A workbook of SHEET, with this after its last row."""
    with (
        zipfile.ZipFile(io.BytesIO(workbook(data=SHEET))) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", xml + b"</sheetData>"))
    return file.getvalue()


@pytest.mark.parametrize("place", [b"A9999999999", b"XFD1048576", b"XFD200"])
def test_a_cell_far_away_is_refused(read, place):
    with pytest.raises(InputError) as error:
        read(with_more_rows(b'<row><c r="%s"><v>1</v></c></row>' % place))
    assert error.value.message.id in ("sheets.large_workbook", "sheets.unreadable_workbook")


def test_empty_cells_far_away_do_not_count(read, rows_of):
    empty = b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (at, at) for at in range(5, 5000))
    assert rows_of(read(with_more_rows(empty))) == SHEET_ROWS


def test_a_missing_library_is_not_blamed_on_the_workbook(read, tmp_path, monkeypatch):
    (tmp_path / "python_calamine.py").write_text("raise ImportError('no DLL')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(JudgeError, match="no DLL"):
        read(workbook(data=SHEET))


def test_a_damaged_workbook(read):
    with refused("sheets.unreadable_workbook"):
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
    ("source", "refusal"),
    [
        (([[1], [2]], [1]), refused("data.unequal_x_and_y", rows=2, labels=1)),
        (([[1], [2, 3]], [1, 0]), refused("data.not_a_table")),
        (([[1], [2]], [[1, 0], [0, 1]]), refused("data.wide_y")),
        ((np.array([[1], [np.inf]]), [1, 0]), refused("data.infinite", line=2, column=1)),
        (np.empty((0, 3)), refused("sheets.no_rows")),
        (None, refused("data.not_a_table")),
    ],
)
def test_bad_arrays(source, refusal):
    with refusal:
        load_dataset(source)


@pytest.mark.parametrize(
    "text",
    [ARFF, "ripe\tname\tmass\tlegs\nno yes\ts\tc\td\nclass\n" + ORANGE_ROWS, "1 1:2 3:4\n-1 2:5\n"],
    ids=["ARFF", "Orange", "LIBSVM"],
)
def test_a_damaged_file_is_read_or_refused_in_our_words(read, text):
    rng, outcomes = random.Random(1), set()
    for _ in range(150):
        letters = list(text)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(letters))
            letters[at : at + rng.randint(0, 6)] = rng.choices("'\"{}%,:\\ \t\n?0²c@", k=2)
        try:
            outcomes.add(len(read("".join(letters))) > 0)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize(
    ("training", "test", "row"),
    [
        ("1 1:1 3:1\n-1 2:1\n", "1 2:7\n", [0, 7, 0, "1"]),
        ("1 1:1 3:1\n-1 2:1\n", "1 2:7 5:9\n", [0, 7, 0, "1"]),
        ("1 0:1 2:1\n-1 1:1\n", "1 1:7 3:9\n", [0, 7, 0, "1"]),
    ],
)
def test_a_libsvm_test_file_has_the_training_files_attributes(read, rows_of, training, test, row):
    assert rows_of(read(training, test=test))[-1] == row
