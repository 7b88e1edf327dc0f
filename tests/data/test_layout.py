"""Tables as people save them give the rows of the clean table, or a message."""

import csv
import io
import random

import pytest

from tests.tables import refused

NAMES = ["outlook", "heat", "town", "play"]
ROWS = [
    [outlook, heat, town, play]
    for outlook, heat, town, play in zip(
        ["sunny", "rainy", "overcast"] * 4,
        [21.5, -3.25, 1234.5, 18.0, 7.75, 30.5, 2.5, 11.0, 16.25, 9.5, 28.0, 14.5],
        ["New York", "Rome"] * 6,
        ["yes", "no", "no", "yes"] * 3,
        strict=True,
    )
]


def written(rows, separator=",", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n", **dialect).writerows(rows)
    return file.getvalue()


SAVINGS = {
    "clean": written,
    "tabs": lambda rows: written(rows, "\t"),
    "bars": lambda rows: written(rows, "|"),
    "spaces": lambda rows: written(rows, " "),
    "aligned": lambda rows: "".join(f'  {a:9}{b:>7}\t"{c}"  {d} \n' for a, b, c, d in rows),
    "decimal commas": lambda rows: written(rows, ";").replace(".", ","),
    "decimal commas and spaces": lambda rows: written(rows, " ").replace(".", ","),
    "thousands": lambda rows: written(rows).replace("1234.5", '"1,234.5"'),
    "thousands points": lambda rows: written(rows, ";").replace(".", ",").replace("1234", "1.234"),
    "quoted": lambda rows: written(rows, quoting=csv.QUOTE_ALL),
    "padded": lambda rows: written(rows).replace(",", " , "),
    "trailing separators": lambda rows: written(rows).replace("\n", ",,\n") + ",,,,,\n",
    "empty left column": lambda rows: written([["", *row] for row in rows]),
    "blank rows": lambda rows: "\n" + written(rows).replace("\n", "\n \n"),
    "separator hint": lambda rows: "sep=;\n" + written(rows, ";"),
    "title": lambda rows: "Tennis, 2024\n\n" + written(rows),
    "padded title": lambda rows: "Tennis,,,\n,,,\n" + written(rows),
    "comments": lambda rows: "# made, today\n" + written(rows[:5]) + "# more\n" + written(rows[5:]),
    "totals": lambda rows: written([*rows, ["Total", 1390.25, "", ""]]),
    "footnote": lambda rows: written([*rows, ["Source: the club", "", "", ""]]),
    "Ctrl-Z": lambda rows: written(rows).rstrip() + "\x1a",
    "letter case": lambda rows: written(rows).replace("yes", "Yes", 1).replace("sunny", "SUNNY", 1),
    "full stops": lambda rows: written(rows).replace("no\n", "no.\n", 1),
    "typographic": lambda rows: written(rows).replace("-", "−").replace("21", "２１"),
    "BOM and CRLF": lambda rows: written(rows).replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda rows: written(rows, "\t").encode("utf-16"),
    "UTF-16 with no mark": lambda rows: written(rows).encode("utf-16-le"),
}


@pytest.mark.parametrize("header", [[NAMES], []], ids=["header", "no header"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_savings(read, rows_of, saving, header):
    dataset = read(SAVINGS[saving](header + ROWS))
    assert rows_of(dataset) == ROWS
    assert dataset.attributes[1].name == ("heat" if header else "column 2")


def test_a_skipped_title_is_quoted_with_its_comma(read):
    assert read(SAVINGS["title"]([NAMES, *ROWS])).notes[0].args["text"] == "'Tennis, 2024'"


@pytest.mark.parametrize(
    "rows",
    [
        [["Weather", "", "Place", ""], NAMES, *ROWS],
        [NAMES, ["", "°C", "", ""], *ROWS],
        [NAMES, *ROWS[:6], NAMES, *ROWS[6:]],
        [["", *NAMES], *([at, *row] for at, row in enumerate(ROWS))],
        [NAMES, *([at, *row] for at, row in enumerate(ROWS, 1))],
        [NAMES, *([at, *row] for at, row in enumerate(ROWS))],
        [[*row, *[""] * 6, "check this" * (row is ROWS[0])] for row in [NAMES, *ROWS]],
    ],
    ids=["groups", "units", "repeated", "pandas index", "R row names", "printed", "margin note"],
)
def test_what_surrounds_a_header_is_left_out_with_a_note(read, rows_of, rows):
    dataset = read(written(rows))
    assert rows_of(dataset) == ROWS
    assert [attribute.name for attribute in dataset.attributes] == NAMES[:3]
    assert len(dataset.notes) == 1


@pytest.mark.parametrize(
    ("encoding", "names", "values"),
    [
        ("gbk", "色泽,好瓜", ("是", "否")),
        ("cp932", "天気,テニス", ("はい", "いいえ")),
        ("cp1251", "рост,класс", ("да", "нет")),
        ("cp1252", "Größe,Klasse", ("grün", "weiß")),
        ("cp1252", "price €,class", ("café", "thé")),
    ],
)
def test_legacy_encodings(read, encoding, names, values):
    text = names + "\n" + "".join(f"{at * at},{values[at % 2]}\n" for at in range(8))
    dataset = read(text.encode(encoding))
    assert f"{dataset.attributes[0].name},{dataset.label_name}" == names
    assert set(dataset.classes) == set(values)


def test_an_encoding_can_be_named(read):
    text = "рост,класс\n1,да\n2,нет\n".encode("cp1251")
    assert read(text, encoding="cp1251").classes == ("да", "нет")
    with refused("sheets.wrong_encoding", option="--encoding klingon"):
        read(text, encoding="klingon")


NUMBERS = "5.5,7,0\n6.5,9,1\n2.5,4,1\n3.5,8,0\n1.5,6,1\n4.5,3,1\n"


@pytest.mark.parametrize(
    "header", ["a,b,c", "0,1,2", "2019,2020,class", "0,1,label", "x,x,", "a,b,1"]
)
def test_headers_over_numbers(read, header):
    assert len(read(f"{header}\n{NUMBERS}")) == 6


def test_totals_with_no_caption(read):
    dataset = read(NUMBERS + "24,37,4\n")
    assert (len(dataset), dataset.classes) == (6, ("0", "1"))


def test_a_first_row_with_a_rare_value_is_data(read):
    assert len(read(written([["foggy", *ROWS[0][1:]], *ROWS]))) == 13


def test_options_settle_an_ambiguous_first_row(read):
    text = "a,p\nb,q\nc,q\n"
    with refused("data.header_or_data", line=1, options=["--header", "--no-header"]):
        read(text)
    assert len(read(text, header=False)) == 3
    assert len(read(text, label="p")) == len(read(text, header=True, label=2)) == 2


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("about 5,7,0\n" + NUMBERS, refused("data.some_names", line=1, names=["'about 5'"])),
        ("5.5,7\n" + NUMBERS, refused("data.row_length", line=1, count=2, width=3)),
        ("age,size,class\n0,0\n" + NUMBERS, refused("data.type_line_first", line=2)),
        (NUMBERS + "5.5,7", refused("data.row_length", line=7, count=2)),
        (NUMBERS + "1,234.5,7,0\n" + NUMBERS, refused("data.quote_the_cell", line=7, count=4)),
        (written(ROWS) + "sunny,3.5\n", refused("data.row_length", line=13)),
        ('a,b,c\n1,"x\ny",0\n2,z\n' + NUMBERS, refused("data.row_length", line=4)),
        ('a,b,c\n1,2,"0\n' + NUMBERS, refused("sheets.open_quote", line=2)),
        ("a:b\n1:2\n3:4\n", refused("data.one_column")),
        ("a,b,class\n", refused("sheets.no_rows")),
        ('{"a":1,"b":"p"}\n{"a":2,"b":"q"}\n' * 5, refused("data.json")),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), refused("sheets.not_text")),
        (b"\xd0\xcf\x11\xe0" + bytes(99), refused("sheets.unreadable_workbook")),
    ],
)
def test_refusals_name_the_place(read, text, refusal):
    with refusal:
        read(text)


def test_a_separator_can_be_named(read, rows_of):
    assert rows_of(read(written(ROWS, ":"), separator=":")) == ROWS


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_read_back(read, rows_of, seed):
    rng = random.Random(seed)
    makers = [
        lambda: rng.choice([None, *(round(rng.gauss(0, 50), 2) for _ in range(9))]),
        lambda: rng.randrange(5),
        lambda: rng.choice(["red", "dark, blue", 'a "b"', "x;y"]),
    ]
    columns = [makers[1], *rng.choices(makers, k=rng.randint(0, 5))]
    rows = [[*(make() for make in columns), rng.choice("pqr")] for _ in range(40)]
    header = [[f"name {at}" for at in range(len(rows[0]))]] * rng.randint(0, 1)
    assert rows_of(read(written(header + rows, rng.choice(",;\t|")))) == rows


def long_rows():
    rng = random.Random(1)
    return [
        [rng.choice("abc"), rng.random(), rng.randint(1, 9), rng.choice(["yes", "no"])]
        for _ in range(1000)
    ]


def test_long_tables_keep_gaps_totals_and_line_numbers(read, rows_of):
    rows = long_rows()
    sums = ["", sum(row[1] for row in rows), sum(row[2] for row in rows), "all"]
    assert rows_of(read(written([*rows, sums]))) == rows
    rows[502][1] = None
    assert rows_of(read(written(rows))) == rows
    rows[502][1] = "inf"
    with refused("data.infinite", line=504, column=2):
        read(written([NAMES, *rows]))
