"""A tree for other programs: as JSON, and in Graphviz's DOT."""

from math import isfinite
from typing import Any

from judge.data.dataset import Attribute, Dataset
from judge.harness.tree import Tree, TreeNode
from judge.trees.outline import outline
from judge.trees.svg import COLOURS
from judge.trees.words import Words

JSON_FORMAT = 1


def tree_json(tree: Tree, dataset: Dataset) -> dict[str, Any]:
    """The nodes are a flat list, since JSON readers refuse deep nesting."""
    return {
        "format": JSON_FORMAT,
        "label": dataset.label_name,
        "classes": list(dataset.classes),
        "attributes": [_attribute_json(attribute) for attribute in dataset.attributes],
        "nodes": [_node_json(node, dataset) for node in tree],
    }


def tree_dot(tree: Tree, dataset: Dataset, levels: int | None = None) -> str:
    words = Words(dataset)
    [whole] = outline(tree, words, levels, part_levels=len(tree))
    lines = ['node [shape=box, style="rounded,filled", fillcolor="#f5f7f9", fontname=Helvetica];']
    lines.append("edge [fontname=Helvetica];")
    for place, branch in enumerate(whole.branches):
        children = [whole.branches[child] for child in branch.children]
        fill, title = "", str(children[0].column) if children else "…"
        if branch.label is not None:
            fill = f', fillcolor="{COLOURS[branch.label % len(COLOURS)]}40"'
            title = words.classes[branch.label]
        lines.append(f"{place} [label={_quoted(title, words.counts(branch.counts))}{fill}];")
        for child_place, child in zip(branch.children, children, strict=True):
            lines.append(f"{place} -> {child_place} [label={_quoted(str(child.test))}];")
    return "digraph tree {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _attribute_json(attribute: Attribute) -> dict[str, Any]:
    if attribute.discrete:
        return {"name": attribute.name, "kind": "discrete", "values": list(attribute.values)}
    if attribute.scale:
        return {"name": attribute.name, "kind": "ordinal", "values": list(attribute.scale)}
    return {"name": attribute.name, "kind": "continuous"}


def _node_json(node: TreeNode, dataset: Dataset) -> dict[str, Any]:
    if not node.children:
        return {"counts": list(node.counts), "class": dataset.classes[node.label]}
    is_plain = node.threshold is None or isfinite(node.threshold)  # JSON has no infinity.
    return {
        "counts": list(node.counts),
        "attribute": node.attribute,
        "threshold": node.threshold if is_plain else str(node.threshold),
        "children": list(node.children),
    }


def _quoted(*lines: str) -> str:
    """In a label, Graphviz acts on backslashes and on HTML's entities."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
