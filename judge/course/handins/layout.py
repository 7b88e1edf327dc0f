"""Whose each file is: a platform's download, or a file or a folder for each student."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from judge.course.handins.students import Label, canvas_label, moodle_label, named_student
from judge.submission.archive import Node, unzip
from judge.submission.choice import is_answer, is_side_file, original_name
from judge.submission.contents import CODE_SUFFIXES, MAX_DEPTH, Upload, read_contents
from judge.support.errors import InputError

MAX_INNER_DOWNLOAD_BYTES = 256 << 20
MAX_INNER_DOWNLOAD_ENTRIES = 100_000

Labelled = list[tuple[Label, Node]]


def label_all(nodes: Sequence[Node], handed_out: Collection[bytes], depth: int = 0) -> Labelled:
    """Say whose each top-level file or folder is, looking through whatever wraps the class."""
    labelled = _label_level(nodes)
    if _platform_keys(labelled):
        return labelled
    if downloads := _downloads(nodes):
        return downloads
    if len(nodes) == 1 and nodes[0].children and depth < MAX_DEPTH:
        inside = nodes[0].children()
        deeper = label_all(inside, handed_out, depth + 1)
        if _platform_keys(deeper) or _is_class(deeper, handed_out):
            return deeper
    return labelled


def as_upload(label: Label, node: Node) -> Upload:
    return Upload(replace(node, name=label.file), label.upload, label.late)


def _label_level(nodes: Sequence[Node]) -> Labelled:
    canvas = _canvas_labels(nodes)
    return [
        (
            moodle_label(node.name)
            or canvas.get(node.name)
            or Label(named_student(node.stem), "" if node.children else node.name),
            node,
        )
        for node in nodes
    ]


def _canvas_labels(nodes: Sequence[Node]) -> dict[str, Label]:
    """Label a Canvas download, but not files that happen to be named `ann_2024_10_hw.py`."""
    labels = {node.name: label for node in nodes if (label := canvas_label(node.name))}
    names_per_id = Counter(student.key for student in {each.student for each in labels.values()})
    labels = {name: each for name, each in labels.items() if names_per_id[each.student.key] == 1}
    return labels if 2 * len(labels) >= len(nodes) else {}


def _platform_keys(labelled: Labelled) -> set[str]:
    return {label.student.key for label, _ in labelled if label.student.platform}


def _downloads(nodes: Sequence[Node]) -> Labelled:
    """Join folders or zips that are all downloads, such as an early one and a late one.

    If only some look like one, they are students' own, and cannot speak for a classmate.
    """
    wrappers = [node for node in nodes if node.children or node.suffix == ".zip"]
    others = [node for node in nodes if not node.children and node.suffix != ".zip"]
    if any(node.suffix in CODE_SUFFIXES for node in others):
        return []
    found: Labelled = []
    for node in wrappers:
        inside = _label_level(_open(node))
        if not _platform_keys(inside):
            return []
        found += inside
    # Students who all name their file `hw_1_2_final.py` are not one Canvas user.
    is_class = len(wrappers) == 1 or len(_platform_keys(found)) > 1
    return found + _label_level(others) if found and is_class else []


def _open(node: Node) -> list[Node]:
    try:
        if node.read and node.size_bytes <= MAX_INNER_DOWNLOAD_BYTES:
            return unzip(node.read(), MAX_INNER_DOWNLOAD_ENTRIES)
        return node.children() if node.children else []
    except (InputError, OSError):
        return []  # It is taken for a student's, who is given the reason.


def _is_class(labelled: Labelled, handed_out: Collection[bytes]) -> bool:
    """Tell a folder that encloses a class from the folder of its only student."""
    names = {node.name for _, node in labelled}
    bundles = answers = 0
    for _, node in labelled:
        original = original_name(node.name)
        if node.children or node.suffix == ".zip":
            bundles += 1
        elif not is_side_file(node.name) and (original == node.name or original not in names):
            sources = read_contents([Upload(node)]).sources
            answers += any(is_answer(source, handed_out) for source in sources)
        if answers > 1:
            return True
    return bundles > 1 + answers
