"""Types, orders, gaps, the label, and the options that override them."""

from contextlib import nullcontext

import pytest

from judge.messages import Message
from judge.sheets import size_limits
from tests.tables import assert_says, refused


def table(separator=",", **columns):
    """A table of these columns, and a label if there is none."""
    size = len(next(iter(columns.values())))
    columns.setdefault("y", ["ppq"[at % 3] for at in range(size)])
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def named(number, name):
    return Message("data.named_column", number=number, name=repr(name))


def test_values_sort_as_numbers_then_words_then_the_gap(read):
    dataset = read(table(a=["b", 10, "?", "C", 9, "a", "", "9.0", "NA", "none"]), header=True)
    assert dataset.attributes[0].values == ("9", "10", "a", "b", "C", "none", "?")
    assert dataset.cells[:, 0].tolist() == [3, 1, 6, 4, 0, 2, 6, 0, 6, 5]


def test_gaps_lose_no_rows_but_those_without_a_label(read, rows_of):
    text = table(a=[1, "?", "NA", "", "#N/A", "oops", 7], y=[*"pqpqp", "", "?"])
    dataset = read(text)
    assert rows_of(dataset) == [[1, "p"], [None, "q"], [None, "p"], [None, "q"], [None, "p"]]
    [note] = dataset.notes
    assert_says(note, "data.skipped_unlabelled", count=2, line=7)


def test_a_few_recurring_values_are_discrete(read):
    dataset = read(table(doors=[2, 3, 4, "5more"] * 6))
    assert (dataset.attributes[0].values, dataset.notes) == (("2", "3", "4", "5more"), ())


@pytest.mark.parametrize(
    "cells", [[*range(20), "1O"], [0, 1] * 10 + ["1O"], [*range(20), "1O", "1O", "1O"]]
)
def test_a_stray_word_is_an_error_until_an_option_settles_it(read, cells):
    with refused("data.stray_word", line=22, column=1, options=["--discrete 1", "--ignore 1"]):
        read(table(a=cells))
    assert read(table(a=cells), discrete="a").attributes[0].values[-1] == "1O"


@pytest.mark.parametrize(
    ("columns", "decimal", "numbers"),
    [
        ({"a": ["1,234", "0,5", "7"]}, None, [1.234, 0.5, 7]),
        ({"a": ["1.234", "987", "7"], "b": ["0,5", 1, 2]}, None, [1234, 987, 7]),
        ({"a": ["1.234", "987", "7"], "b": ["0.5", 1, 2]}, None, [1.234, 987, 7]),
        ({"a": ["1,234", "1,234,567", "7"]}, None, [1234, 1234567, 7]),
        ({"a": ["1,234", "987", "7"]}, ",", [1.234, 987, 7]),
        ({"a": ["1,234", "987", "7"]}, ".", [1234, 987, 7]),
        ({"a": ["1\xa0234,5", "1'000", "?"]}, None, [1234.5, 1000, None]),
        ({"a": ["12%", "7,5 %", "3%"]}, None, [12, 7.5, 3]),
        ({"a": ["$1,200.50", "$3", "$4"]}, None, [1200.5, 3, 4]),
        ({"a": ["5 kg", "12 kg", "7 kg"]}, None, [5, 12, 7]),
    ],
)
def test_number_notations(read, rows_of, columns, decimal, numbers):
    dataset = read(table(";", **columns), decimal=decimal, header=True)
    assert [row[0] for row in rows_of(dataset)] == numbers


@pytest.mark.parametrize("cell", ["1,234", "1.234"])
def test_a_number_that_reads_both_ways_is_refused(read, cell):
    text = table(";", a=[987, cell, 7], b=[1, 2, 4])
    with refused("data.decimal_or_thousands", line=3, column=1):
        read(text)
    assert len(read(text, ignore="a").attributes) == 1


WIDE = table(a=[1, 2, 2], shoe_size=[5, 3, 3], c=[0, 0, 0], d=["<=3", "4", "HIGH"])


@pytest.mark.parametrize("selectors", [["Shoe Size", "c"], "2,3", "2-3", [2, 3]])
def test_columns_are_chosen_by_name_number_list_or_range(read, selectors):
    assert [each.name for each in read(WIDE, ignore=selectors).attributes] == ["a", "d"]


def test_label_discrete_and_ordinal(read):
    dataset = read(WIDE, label="a", discrete="all", ordinal="d=<=3,4,5,high")
    assert (dataset.label_name, dataset.classes) == ("a", ("1", "2"))
    assert [each.values for each in dataset.attributes] == [("3", "5"), ("0", "1"), (), ("p", "q")]
    assert dataset.attributes[2].scale == ("<=3", "4", "5", "high")
    assert dataset.cells[:, 2].tolist() == [1, 2, 4]


@pytest.mark.parametrize(
    ("positive", "labels"), [(None, [0, 0, 1]), ("Q", [0, 0, 1]), ("p", [1, 1, 0])]
)
def test_the_positive_class_comes_second(read, positive, labels):
    dataset = read(WIDE, positive=positive)
    assert dataset.labels.tolist() == labels
    assert [dataset.classes[label] for label in labels] == ["p", "p", "q"]


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"label": "z"}, refused("data.column_names", name="'z'", last=5)),
        ({"ignore": 0}, refused("data.no_column", option="--ignore", name="'0'")),
        ({"ignore": "1-4"}, refused("data.too_few_columns")),
        ({"label": 1, "ignore": "a"}, refused("data.named_twice", options=["--label", "--ignore"])),
        ({"discrete": 1, "continuous": "a"}, refused("data.named_twice", column=1)),
        ({"continuous": "d"}, refused("data.not_a_number", line=2, column=4)),
        ({"ordinal": "d"}, refused("data.bad_scale")),
        ({"ordinal": {"d": ["<=3", 4]}}, refused("data.not_declared", line=4, column=4)),
        ({"positive": "r"}, refused("data.no_class", names=["'p'", "'q'"])),
        ({"positive": "4", "label": "d"}, refused("data.positive_needs_two")),
    ],
)
def test_bad_options(read, options, refusal):
    with refusal:
        read(WIDE, **options)


@pytest.mark.parametrize(
    ("columns", "refusal"),
    [
        ({"y": [at / 4 for at in range(12)]}, refused("data.many_numbers", values=12, column=3)),
        (
            {"y": [f"name {at}" for at in range(12)]},
            refused("data.many_values", values=12, rows=12),
        ),
        ({"y": ["checked"] * 12}, refused("data.constant", value="'checked'")),
        ({"y": ["late"] + [""] * 11}, refused("data.mostly_empty", empty=11, rows=12)),
    ],
)
def test_a_last_column_that_is_no_label(read, columns, refusal):
    text = table(a=["u", "v"] * 6, b=[1, 5, 2] * 4, **columns)
    with refusal:
        read(text)
    assert read(text, label="y").label_name == "y"


def test_a_last_column_that_recodes_another(read):
    with refused("data.repeats", other=named(1, "Sex")):
        read("Sex,Lived,SexCode\n" + "f,1,1\nm,0,0\nm,1,0\n" * 3)
    with refused("data.repeats", other=named(2, "buys_no")):
        read("age,buys_no,buys_yes\n" + "20,1,0\n30,0,1\n45,1,0\n" * 3)


@pytest.mark.parametrize(
    ("header", "last", "label"),
    [
        ("Class,Sex,Survived", ["yes", "no"] * 6, "Survived"),
        ("class,sex,target_name", ["yes", "no"] * 6, "target_name"),
        ("class,sex,hasSurvived", ["yes", "no"] * 6, "hasSurvived"),
        ("diagnosis,sex,region", ["u", "v"] * 6, "region"),
        ("ticket_class,sex,region", ["u", "v"] * 6, "region"),
        ("diagnosis,sex,radius", [at / 4 for at in range(12)], "diagnosis"),
        ("Class,sex,weight", [at / 4 for at in range(12)], "Class"),
        ("target,sex,remark", ["late"] + [""] * 11, "target"),
    ],
)
def test_the_label_is_the_last_column_unless_it_plainly_is_none(read, header, last, label):
    rows = [f"{'abc'[at % 3]},{'fm'[at < 5]},{cell}" for at, cell in enumerate(last)]
    assert read("\n".join([header, *rows])).label_name == label


@pytest.mark.parametrize(
    ("columns", "choices"),
    [
        ({"class": ["e", "p"] * 6, "habitat": [*"uvw"] * 4}, ["class", "habitat"]),
        ({"Survived": [0, 1] * 6, "Embarked": [*"CQS"] * 4}, ["Survived", "Embarked"]),
        (
            {"Class": [*"123"] * 4, "Survived": [*"ny"] * 6, "Freq": range(40, 52)},
            ["Class", "Survived"],
        ),
    ],
)
def test_a_label_in_doubt_is_asked_for(read, columns, choices):
    rows = [columns, *zip(*columns.values(), strict=True)]
    with refused("data.which_label", options=[f"--label {name}" for name in choices]):
        read("".join(",".join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize(
    ("name", "cells", "keep"),
    [
        ("day", [f"D{at}" for at in range(30)], "discrete"),
        ("ticket", [f"QX {at}" if at % 4 else 7 * at for at in range(30)], "discrete"),
        ("ticket", [7 * at if at % 4 else f"QX {at}" for at in range(30)], "discrete"),
        ("n", range(5, 35), "continuous"),
        ("n", [at * 7 % 30 for at in range(30)], "continuous"),
        ("PatientID", [at * at for at in range(30)], "continuous"),
        ("PatientNumber", [at * at for at in range(30)], "continuous"),
        ("Index", range(0, 90, 3), "continuous"),
        ("编号", range(0, 90, 3), "continuous"),
    ],
)
def test_an_identifier_is_left_out_unless_it_is_named(read, name, cells, keep):
    text = table(**{name: cells, "coin": [*"ht"] * 15})
    dataset = read(text)
    assert [each.name for each in dataset.attributes] == ["coin"]
    [note] = dataset.notes
    assert_says(note, "data.identifier", option=f"--{keep} 1")
    assert [each.name for each in read(text, **{keep: name}).attributes] == [name, "coin"]


@pytest.mark.parametrize(
    "columns",
    [
        {"x": range(30)},
        {"salary": [at * at for at in range(30)], "b": [*"ht"] * 15},
        {"body mass index": [20 + at / 4 for at in range(30)], "b": [*"ht"] * 15},
        {"glycemic_index": [55, 70, 38, 92, 41, 64, 15, 83], "b": [*"ht"] * 4},
        {"shop id": [1, 2, 3] * 10, "b": [*"ht"] * 15},
        {"mass": [f"{at * at}kg" for at in range(30)], "b": [*"ht"] * 15},
        {"code": [f"A{at % 5}" if at % 2 else at % 24 for at in range(120)], "b": [*"ht"] * 60},
    ],
)
def test_other_columns_are_no_identifiers(read, columns):
    assert [each.name for each in read(table(**columns)).attributes] == list(columns)


def test_the_harness_format_keeps_every_column(read):
    dataset = read("0,1\n" + "".join(f"{at},{at % 2},{at % 3 or -1}\n" for at in range(30)))
    assert (len(dataset.attributes), dataset.notes) == (2, ())


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        (
            {"a": ["u", "v"] * 15, "y": ["yes", "no", "no"] * 9 + ["no", "yse", "no"]},
            {"id": "data.rare_classes", "line": 30},
        ),
        (
            {"a": ["aa", "AA", "aa"] * 9 + ["b"] * 3},
            {"id": "data.merged", "value": "'aa'", "others": ["'AA'"]},
        ),
    ],
)
def test_likely_slips_are_noted(read, columns, note):
    [found] = read(table(**columns)).notes
    assert_says(found, **note)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (
            "0\n" + "1,1\n" * (size_limits.MAX_ROWS + 2),
            refused("sheets.too_many_rows", limit=2_000_000),
        ),
        ("1," * (1 << 20), refused("sheets.long_line", limit=1)),
        (
            "0," * size_limits.MAX_COLUMNS + "\n" + "1," * (size_limits.MAX_COLUMNS + 1),
            refused("sheets.too_many_columns", limit=20_000),
        ),
        (
            "0\n" + "".join(f"1,{at}\n" for at in range(251)),
            refused("data.too_many_classes", classes=251),
        ),
        (
            "1\n" + "".join(f"{at},1\n" for at in range(10_001)),
            refused("data.too_many_values", values=10_001, option="--ignore 1"),
        ),
    ],
    ids=["rows", "line", "columns", "classes", "values"],
)
def test_limits(read, text, refusal):
    with refusal:
        read(text)


def test_values_that_differ_only_in_case_are_not_merged_into_one(read):
    with refused("data.only_case_differs"):
        read("genotype,class\nAA,ill\nAa,ill\naa,well\nAA,ill\n")


@pytest.mark.parametrize(
    ("plus", "minus"),
    [("positive", "negative"), ("Is_Pos", "is_neg"), ("+", "-"), ("1", "-1"), ("阳性", "阴性")],
)
def test_a_class_that_is_named_positive_is_1_in_any_declared_order(read, plus, minus):
    rows = f"1,{plus}\n5,{minus}\n2,{minus}\n"
    declared = (
        f"@relation r\n@attribute a real\n@attribute class {{{order}}}\n@data\n{rows}"
        for order in (f"{plus}, {minus}", f"{minus}, {plus}")
    )
    for text in ("a,class\n" + rows, *declared):
        assert (read(text).classes, read(text).labels.tolist()) == ((minus, plus), [1, 0, 0])
        assert read(text, positive=minus).classes == (plus, minus)


@pytest.mark.parametrize(
    ("name", "values", "asks"), [("years", 11, True), ("digit", 10, False), ("class", 26, False)]
)
def test_many_whole_numbers_are_classes_only_under_the_name_of_a_label(read, name, values, asks):
    text = f"a,{name}\n" + "".join(f"{at % 7},{at % values}\n" for at in range(60))
    with refused("data.many_numbers", values=values) if asks else nullcontext():
        assert len(read(text).classes) == values
    assert len(read(text, label=name).classes) == values


@pytest.mark.parametrize(("copy", "keep"), [(["no", "yes"], "discrete"), ([7, 2], "continuous")])
def test_a_column_that_repeats_the_label_is_asked_about(read, copy, keep):
    text = table(lived=[0, 1] * 10, rescued=copy * 10)
    with refused("data.copy_of_label", ignore="--ignore 2", keep=f"--{keep} 2"):
        read(text, label="lived")
    assert len(read(text, label="lived", ignore=2).attributes) == 1
    assert len(read(text, label="lived", **{keep: 2}).attributes) == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"a": ["u", "v"] * 9, "y": [0, 1] * 9},
        {"a": ["u", "v"] * 15 + ["u"], "y": [0, 1] * 15 + [1]},
        {"a": ["u", "v", "w"] * 15, "y": [0, 1, 1] * 15},
    ],
    ids=["few rows", "one exception", "more values than classes"],
)
def test_a_column_that_only_predicts_well_is_kept(read, columns):
    assert len(read(table(b=[5] * len(columns["a"]), **columns)).attributes) == 2


def test_a_score_that_guessing_reaches_casts_doubt_on_a_guessed_label(read):
    text = table(a=[1, 2, 2, 5], y=[*"pppq"])
    assert_says(read(text).doubt_label(75.0), "data.no_better_than_guessing", rate=75, label="y")
    assert read(text).doubt_label(75.01) is None
    assert read(text, label="y").doubt_label(50) is None
    assert read(text.replace("y", "class")).doubt_label(50) is None
