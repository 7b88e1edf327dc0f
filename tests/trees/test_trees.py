import json
import operator
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from judge import evaluate
from judge.data.dataset import Attribute, Dataset
from judge.data.load import load_dataset
from judge.harness.tree import TreeNode
from judge.trees.json_and_dot import tree_dot, tree_json
from judge.trees.outline import tree_text
from judge.trees.svg import tree_svg
from judge.trees.words import Words
from submissions.counts.info_gain import calc_scores
from tests import browser

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
SVG = "{http://www.w3.org/2000/svg}"
MISFITS = """(() => {
    const edges = element => element.getBoundingClientRect();
    const page = edges(document.documentElement);
    const inside = (a, b) => a.right <= b.right && a.bottom <= b.bottom;
    const apart = (a, b) => a.right <= b.left || b.right <= a.left
        || a.bottom <= b.top || b.bottom <= a.top;
    const frame = box => edges(box.querySelector('rect'));
    const boxes = [...document.querySelectorAll('g')], frames = boxes.map(frame);
    return [boxes.length, boxes.filter((box, i) => !inside(frames[i], page)
        || [...box.querySelectorAll('text')].some(t => !inside(edges(t), frames[i]))
        || frames.slice(0, i).some(other => !apart(frames[i], other))).length];
})()"""


def dataset_of(attribute, cells, labels=(), classes=("no", "yes")):
    return Dataset("made", (attribute,), np.c_[cells] * 1.0, np.array(labels, np.uint8), classes)


def grown(dataset):
    return evaluate(calc_scores, dataset, train_on_all=True).trees[0]


def chain(depth):
    tree = []
    for level in range(depth):
        children = [len(tree) + 1, len(tree) + 2]
        tree += [TreeNode([depth - level, 1], -1, 0, level + 0.5, children), TreeNode([1, 0], 0)]
    return [*tree, TreeNode([0, 1], 1)], dataset_of(Attribute("x"), range(depth + 1))


def test_following_the_text_by_hand_gives_its_counts():
    wdbc = load_dataset("wdbc")
    columns = {a.name: cells for a, cells in zip(wdbc.attributes, wdbc.cells.T, strict=True)}
    path, tree = [np.ones(len(wdbc), dtype=bool)], grown(wdbc)
    lines = tree_text(tree, wdbc).splitlines()
    assert len(lines) == len(tree)
    for line in lines[1:]:
        name, sign, number = line.lstrip("| ").split()[:3]
        depth = line.count("|")
        path[depth:] = [path[depth - 1] & SIGNS[sign](columns[name], float(number))]
        counts = zip(np.bincount(wdbc.labels[path[-1]], minlength=2), wdbc.classes, strict=True)
        assert line.endswith("[" + ", ".join(f"{n} {name}" for n, name in counts if n) + "]")


@pytest.mark.parametrize(
    ("cells", "threshold", "sides"),
    [
        ([0.2, 0.4], (0.2 + 0.4) / 2, ("< 0.3", ">= 0.3")),
        ([0.2, 0.3, 0.4], (0.2 + 0.4) / 2, ("<= 0.3", "> 0.3")),  # 0.3 is just below it.
        ([1, 2, np.nan], 1.5, ("< 1.5", ">= 1.5 or missing")),
        ([17e11 + 1, 17e11 + 2], 17e11 + 1.5, ("< 1700000000001.5", ">= 1700000000001.5")),
        ([1e308, 1.7e308], np.inf, ("< inf", ">= inf")),
    ],
)
def test_a_threshold_is_short_but_moves_no_row(cells, threshold, sides):
    assert tuple(map(str, Words(dataset_of(Attribute("x"), cells)).sides(0, threshold))) == sides


@pytest.mark.parametrize(("threshold", "level"), [(1.5, "S"), (2, "S"), (2.5, "M"), (3.5, "L")])
def test_an_ordinal_threshold_is_a_level(threshold, level):
    words = Words(dataset_of(Attribute("size", scale=("S", "M", "L")), [1, 2, 3]))
    assert tuple(map(str, words.sides(0, threshold))) == (f"<= {level}", f"> {level}")


def test_a_tree_5000_levels_deep_grows_long_and_not_wide():
    tree, dataset = chain(5000)
    text = tree_text(tree, dataset)
    assert text.count("->") == 5001
    assert max(map(len, text.splitlines())) < 120
    pointers, titles = re.findall(r"\]  \D+(\d+)\n", text), re.findall(r"\n\n\D+(\d+)", text)
    assert pointers == titles == [str(part) for part in range(2, 5000 // 20 + 1)]

    picture = ElementTree.fromstring(tree_svg(tree, dataset))
    assert int(picture.get("width")) < 1400
    assert sum(e.text in ("no (1)", "yes (1)") for e in picture.iter(f"{SVG}text")) == 5001
    links = {link.get("href")[1:] for link in picture.iter(f"{SVG}a")}
    assert links == {element.get("id") for element in picture.iter()} - {None}


def test_a_picture_says_what_it_leaves_out():
    tree, dataset = chain(50)
    caption = ElementTree.fromstring(tree_svg(tree, dataset, most_nodes=21)).find(f"{SVG}text")
    assert re.findall(r"\d+", caption.text) == ["10", "80"]  # Levels shown, and nodes left out.


def test_a_thousand_values():
    values = tuple(f"v{n}" for n in range(1000))
    dataset = dataset_of(Attribute("id", values), range(900), [n % 3 == 0 for n in range(900)])
    tree = grown(dataset)
    lines = tree_text(tree, dataset).splitlines()
    assert len(lines) == 902
    assert lines[-1] == "|  id = v900, v901, v902 or 97 more -> no  [no training rows]"
    texts = [e.text for e in ElementTree.fromstring(tree_svg(tree, dataset)).iter(f"{SVG}text")]
    assert texts[-5::2] == ["yes (300)", "no (600)", "no (no rows)"]


def test_no_box_overlaps_another_or_spills_its_text(tmp_path):
    heart = load_dataset("heart")
    (tmp_path / "tree.svg").write_text(tree_svg(tree := grown(heart), heart), encoding="utf-8")
    boxes, misfits = browser.load(tmp_path / "tree.svg", evaluate=MISFITS).value
    assert (boxes >= len(tree), misfits) == (True, 0)


def test_names_stay_text(tmp_path):
    name = f"\x1b[2J\n\uffff{browser.INJECTION}"
    dataset = dataset_of(Attribute(name, (name, "<b>")), [0, 1], [0, 1], (name, "<i>&"))
    tree = grown(dataset)
    text = tree_text(tree, dataset)
    assert ("\x1b" in text, len(text.splitlines())) == (False, 3)
    (tmp_path / "tree.svg").write_text(tree_svg(tree, dataset, [name]), encoding="utf-8")
    page = browser.load(tmp_path / "tree.svg", evaluate=MISFITS)
    assert (page.injected, "<i>& (1)" in page.text, page.value) == (False, True, [3, 0])


def test_a_picture_has_no_css_for_a_security_policy_to_refuse():
    assert "style" not in tree_svg(*chain(20))


@pytest.mark.parametrize("name", ["heart", "car"])
def test_following_the_json_by_hand_classes_every_training_row(name):
    dataset = load_dataset(name)
    nodes = json.loads(json.dumps(tree_json(grown(dataset), dataset)))["nodes"]
    for cells, label in zip(dataset.cells, dataset.labels, strict=True):
        node = nodes[0]
        while "children" in node:
            value, threshold = cells[node["attribute"]], node["threshold"]
            node = nodes[node["children"][int(value if threshold is None else value >= threshold)]]
        assert node["class"] == dataset.classes[label]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_dot_with_names_as_they_are():
    name, odd = 'a"];x[\\N &lt;', "密度\\"
    dataset = dataset_of(Attribute(name, (odd, "<b>")), [0, 1], [0, 1], (odd, "{y|z}"))
    dot = tree_dot(grown(dataset), dataset).encode()
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True).stdout
    texts = {element.text for element in ElementTree.fromstring(drawn).iter(f"{SVG}text")}
    assert {name, odd, f"= {odd}", "= <b>", "{y|z}"} <= texts


def test_a_deep_tree_exports_whole():
    tree, dataset = chain(2000)
    assert tree_dot(tree, dataset).count(" -> ") == 4000
    assert len(json.loads(json.dumps(tree_json(tree, dataset)))["nodes"]) == 4001
