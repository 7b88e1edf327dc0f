"""Which names of a call are the student's, and which are inputs."""

import pytest

from judge.course.authoring.parts import Part, definitions_of
from judge.submission.call import VIEWS, read_call


@pytest.mark.parametrize(
    ("text", "given", "own", "inputs"),
    [
        ("sorted(f(np.array(left), LIMIT))", VIEWS, ("f", "LIMIT"), ("left",)),
        ("[f(y) for y in groups]", VIEWS, ("f",), ("groups",)),
        ("X = X.tolist(); f(X, y)", VIEWS, ("f",), ("X", "y")),
        ("import pandas as pd; f(pd.DataFrame(table))", VIEWS, ("f",), ("table",)),
        ("Tree.entropy(labels)", VIEWS, ("Tree",), ("labels",)),
        ("y = f(rows); rows = g(rows); y, rows", None, ("f", "g"), ("rows",)),
        ("t = Tree(); t.fit(a); [t.predict(r) for r in b]", None, ("Tree",), ("a", "b")),
        ("size = lambda t: sum(map(size, t)); size(f(a))", None, ("f",), ("a",)),
        ("\n  for r in rows:\n    f(r)\n  g()\n", None, ("f", "g"), ("rows",)),
    ],
)
def test_the_names_of_a_call(text, given, own, inputs):
    call = read_call(text, given)
    assert (call.own_names, call.inputs) == (own, inputs)


@pytest.mark.parametrize(
    ("text", "is_negated"), [("-f(y)", True), ("a = f(y); -a", True), ("-f(y) + g(y)", False)]
)
def test_only_a_minus_before_the_whole_value_means_that_smaller_is_better(text, is_negated):
    assert read_call(text).is_negated == is_negated


def test_an_input_is_written_into_the_call_only_where_that_changes_nothing():
    given = {"y": "[1] * 2 + [0]"}
    assert read_call("f(y)").lines(given) == ["f([1] * 2 + [0])"]
    assert read_call("f(y[1:])").lines(given) == ["y = [1] * 2 + [0]", "f(y[1:])"]
    assert read_call("f(y) + g(y)").lines(given) == ["y = [1] * 2 + [0]", "f(y) + g(y)"]


def definition_for(*texts):
    [found] = definitions_of([Part(read_call(text, None), [], [], True) for text in texts])
    return found


@pytest.mark.parametrize(
    ("texts", "parameters"),
    [
        (["f(a, b)", "f(a, b, c)"], "a, b, c=None"),
        (["f(a, depth=1), f(a)"], "a, depth=None"),
        (["f(a, b)", "f(a, b=1)"], "a, b"),
        (["f(a, b, k=1, **more)", "f(a, k=2)"], "a, b=None, k=None, **options"),
    ],
)
def test_a_starter_takes_every_call_that_the_tests_make(texts, parameters):
    assert definition_for(*texts).parameters == parameters


def test_so_do_its_methods():
    found = definition_for("Tree(depth).fit(X, y, V, w).predict(Z)", "t = Tree(); t.fit(X, y)")
    fit = "X, y, V=None, w=None"
    assert found.methods == {"__init__": "depth=None", "fit": fit, "predict": "Z"}
