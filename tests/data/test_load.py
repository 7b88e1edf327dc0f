"""Bundled sets, test files, and the public tables in ../shared."""

import numpy as np
import pytest

from judge.data.catalog import BUNDLED
from judge.data.load import load_dataset
from judge.data.read_options import ReadOptions
from tests.support import SHARED, needs_shared
from tests.tables import assert_says, refused


@pytest.mark.parametrize("name", ["heart", "haberman", "wdbc"])
def test_names_change_no_number_of_a_bundled_set(name):
    types, *rows = (line.split(",") for line in BUNDLED[name].path.read_text().split())
    dataset = load_dataset(name)
    assert [attribute.discrete for attribute in dataset.attributes] == [t == "1" for t in types]
    assert dataset.cells.tolist() == [list(map(float, row[:-1])) for row in rows]
    assert dataset.labels.tolist() == [row[-1] == "1" for row in rows]
    assert dataset.notes == ()


@pytest.mark.parametrize("positive", ["healthy", -1])
def test_a_bundled_class_is_chosen_by_name_or_label(positive):
    dataset = load_dataset("heart", ReadOptions(positive=positive))
    assert (dataset.classes, dataset.labels.sum()) == (("disease", "healthy"), 160)


def test_car_is_discrete_or_ordinal():
    car = load_dataset("car")
    assert [len(attribute.values) for attribute in car.attributes] == [4, 4, 4, 3, 3, 3]
    assert np.bincount(car.labels).tolist() == [384, 69, 1210, 65]
    ordinal = load_dataset(
        "car", ReadOptions(ordinal=["buying=low,med,high,vhigh", "doors=2,3,4,5more"])
    )
    assert ordinal.cells[[0, -1]][:, [0, 2]].tolist() == [[4, 1], [1, 4]]


def test_sources_that_are_not_there(tmp_path):
    with refused("text.did_you_mean", path="hart", name="heart"):
        load_dataset("hart")
    with refused("data.folder"):
        load_dataset(tmp_path)


TRAINING = "size,colour,y\n1,red,yes\n2,blue,no\n3,red,no\n"


@pytest.mark.parametrize(
    "test",
    [
        "size,colour,y\n4,RED,no\n5,green,yes\n",
        "Y;Colour;Size;extra\nno;red;4;x\nyes;green;5;x\n",
        "4,red,no\n5,green,yes\n6,red,?\n",
        "|1x3 Cross validator\n4, red, no.\n5, green, yes.\n",
    ],
)
def test_test_rows_are_coded_with_the_training_rows(read, rows_of, test):
    dataset = read(TRAINING, test=test)
    assert dataset.test_rows == 2
    assert dataset.attributes[1].values == ("blue", "green", "red")
    assert rows_of(dataset)[2:] == [[3, "red", "no"], [4, "red", "no"], [5, "green", "yes"]]
    assert_says(dataset.notes[-1], "data.only_in_test", values=["'green'"], column=2)


@pytest.mark.parametrize(
    ("training", "test"),
    [
        ("a,b,y\n1.5,0.5,no\n2.25,1.5,yes\n", "a;b;y\n1,516;2,5;no\n"),
        ("a;b;y\n1,5;0,5;no\n2,25;1,5;yes\n", "a,b,y\n1.516,2.5,no\n"),
        ("a,b,y\n1.512,0.5,no\n2.25,1.5,yes\n", "a;b;y\n1,516;2,5;no\n"),
        ("a;b;y\n1,5;0,5;no\n2,25;1,5;yes\n", "a;b;y\n1,516;2,5;no\n"),
    ],
)
def test_each_file_has_its_own_decimal_mark(read, rows_of, training, test):
    assert rows_of(read(training, test=test))[-1] == [1.516, 2.5, "no"]


def test_the_training_files_words_tell_a_header_from_a_test_row(read):
    rows = "red,no\ngreen,yes\n" * 4
    assert read(rows, test="green,yes\n" + "red,no\n" * 5).test_rows == 6
    named = "skin_colour,label\n" + rows
    assert read(named, test="Skin Colour,label\nred,no\n").test_rows == 1
    with refused("data.test_lacks_columns", names=["'skin_colour'"]):
        read(named, test="skin_color,label\nred,no\n")


def test_a_test_file_whose_encoding_is_misjudged_is_refused(read):
    text = "age,sex,y\n" + "1,男,a\n2,女,b\n2,男,a\n1,男,b\n" * 9
    assert len(read(text.encode("gbk"), test=text.encode("gbk")).attributes[1].values) == 2
    with refused("data.encodings_differ"):
        read(text, test=text.encode("gbk"))


@pytest.mark.parametrize("test", ["0,1\n9,1,-1\n", "9,1,-1\n"])
def test_a_harness_test_file_needs_no_type_line(read, rows_of, test):
    assert rows_of(read("0,1\n5,0,1\n", test=test)) == [[5, "0", "1"], [9, "1", "-1"]]


@pytest.mark.parametrize(
    ("training", "test", "refusal"),
    [
        (TRAINING, "4,red\n5,red\n", refused("data.test_width", width=3, found=2)),
        (
            TRAINING,
            "size,hue,y\n4,red,no\n5,red,no\n",
            refused("data.test_lacks_columns", names=["'colour'"]),
        ),
        (TRAINING, "4,red,?\n", refused("data.no_labelled_test_row")),
        (
            TRAINING,
            "\n4,red,no\ninf,red,no\n",
            refused("data.infinite", source="test.csv", line=3, column=1),
        ),
        ("0,1\n5,0,1\n", "0,0\n5,0,1\n", refused("data.test_type", column=2)),
    ],
)
def test_a_test_file_that_does_not_fit(read, training, test, refusal):
    with refusal:
        read(training, test=test)


@needs_shared
@pytest.mark.parametrize(
    ("name", "options", "attributes", "class_sizes"),
    [
        ("car.csv", {}, 6, [384, 69, 1210, 65]),
        ("glass.data", {}, 9, [70, 76, 17, 13, 9, 29]),
        ("heart_scale", {}, 13, [150, 120]),
        ("iris.tab", {}, 4, [50, 50, 50]),
        ("iris_with_id.csv", {}, 4, [50, 50, 50]),
        ("watermelon_3.csv", {}, 8, [9, 8]),
        ("zoo.tab", {}, 16, [4, 20, 13, 8, 10, 41, 5]),
        ("hepatitis.data.txt", {"label": 1}, 19, [32, 123]),
        ("iris.arff", {}, 4, [50, 50, 50]),
        ("titanic_quoted.csv", {"label": "Survived"}, 4, [863, 450]),
        ("vote.arff", {}, 16, [267, 168]),
        ("weather.nominal.arff", {}, 4, [9, 5]),
    ],
)
def test_public_tables(name, options, attributes, class_sizes):
    dataset = load_dataset(SHARED / "data/tables" / name, ReadOptions(**options))
    assert len(dataset.attributes) == attributes
    assert np.bincount(dataset.labels).tolist() == class_sizes


def test_measurements_are_not_taken_for_classes():
    rows = [[at % 3] for at in range(12)]
    with refused("data.y_measurements"):
        load_dataset((rows, [at / 7 for at in range(12)]))
    assert load_dataset((rows, [0.5, 1.5] * 6)).classes == ("0.5", "1.5")
