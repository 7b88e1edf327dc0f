"""A split written as a call that a student can paste."""

from itertools import groupby

from judge.runner import protocol
from judge.splits import Groups, class_labels

_LONG_RUN = 6


def call_text(groups: Groups, form: bytes, class_count: int = 2, cpp: bool = False) -> str:
    labels = class_labels(class_count)
    if cpp:
        return "calcScore(" + repr(groups).replace("[", "{").replace("]", "}") + ")"
    if form == protocol.COUNTS:
        counts = [[group.count(label) for label in labels] for group in groups]
        return f"calc_scores(numpy.array([{counts}]))"
    with_classes = form == protocol.LISTS_AND_CLASSES and class_count != 2
    extra = f", classes={labels}" if with_classes else ""
    return f"calc_score([{', '.join(map(_list_text, groups))}]{extra})"


def _list_text(group: list[int]) -> str:
    runs = [(label, len(list(run))) for label, run in groupby(group)]
    if len(group) <= _LONG_RUN * max(1, len(runs)):
        return repr(group)
    return " + ".join(f"[{label}] * {size}" if size > 1 else f"[{label}]" for label, size in runs)
