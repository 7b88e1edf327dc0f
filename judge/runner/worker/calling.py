"""Calling a Python scoring function for every split, and checking what it returns."""

from __future__ import annotations

from struct import pack
from time import monotonic
from types import FunctionType

from judge.messages import Message
from judge.runner import protocol
from judge.runner.worker.counts import count_batches
from judge.runner.worker.split_views import views_of_split
from judge.splits import Splits, class_labels, sweep
from judge.verdicts import Failure, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Function = Callable[..., Any]
    Emit = Callable[[bytes | memoryview], None]

REPORT_SECONDS = 0.1
"""How long finished scores are held back. They are the judge's sign that no call is stuck."""


def parameters(function: Function) -> tuple[str, ...]:
    if isinstance(function, FunctionType) and not hasattr(function, "__wrapped__"):
        code = function.__code__  # The usual case is spared the import of `inspect`.
        return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    import inspect

    try:
        return tuple(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        return ()


def as_scorer(
    function: Function, name: str, takes_labels: bool, given_as: str
) -> tuple[Function, bytes]:
    """Give what to call for the score of a split, and the form in which that takes the split."""
    names = parameters(function)
    takes_counts = name == "calc_scores" or (name != "calc_score" and names[:1] == ("counts",))
    if takes_counts and not takes_labels:
        return function, protocol.COUNTS
    if given_as == protocol.WATCHED:
        function = _watched(function)

    def adapted(groups: list[Any], **classes: object) -> Any:
        if given_as == protocol.AS_ARRAYS:
            import numpy as np

            groups = [np.array(group, dtype=int) for group in groups]
        elif given_as == protocol.AS_TEXT:
            groups = [list(map(str, group)) for group in groups]
        return function(groups[0] if takes_labels else groups, **classes)

    form = protocol.LISTS_AND_CLASSES if "classes" in names[1:] else protocol.LISTS
    return adapted if takes_labels or given_as else function, form


def call_scorer(call: dict[str, Any], names: dict[str, Any], given_as: str) -> Function:
    """Give a scorer of lists and classes that makes a test's `call`, among these names."""
    defined: dict[str, Any] = {}
    exec(call["source"], names, defined)
    function, inputs, values = defined.pop("call"), call["inputs"], call["label_values"]
    names |= defined
    if given_as == protocol.WATCHED:
        function = _watched(function)
    as_array: Function = list
    as_arrays = given_as == protocol.AS_ARRAYS
    if as_arrays or "X" in inputs or "y" in inputs:
        from numpy import array as as_array

    def scorer(groups: list[Any], classes: tuple[Any, ...]) -> Any:
        if len(classes) <= len(values):  # A check that tries other labels says it has more classes.
            written = dict(zip(classes, values, strict=False)).__getitem__
            groups, classes = [list(map(written, g)) for g in groups], values[: len(classes)]
        if given_as == protocol.AS_TEXT:
            groups, classes = [list(map(str, g)) for g in groups], tuple(map(str, classes))
        views = views_of_split(inputs, groups, classes, as_array)
        for name in {"groups", "left", "right", "labels"} & views.keys() if as_arrays else ():
            lists = views[name]
            views[name] = list(map(as_array, lists)) if name == "groups" else as_array(lists)
        return function(**views)

    return scorer


def score(
    function: Function,
    form: bytes,
    splits: Splits,
    emit: Emit,
    report_seconds: float = REPORT_SECONDS,
) -> None:
    if form == protocol.COUNTS:
        for counts in count_batches(splits):
            emit(_as_scores(function(counts), len(counts)))
        return

    classes = class_labels(splits.class_count) if form == protocol.LISTS_AND_CLASSES else None
    scores: list[float] = []
    due = monotonic() + report_seconds
    try:
        for groups in sweep(splits):
            value = function(groups, classes=classes) if classes else function(groups)
            scores.append(value if type(value) is float else _as_score(value))
            if monotonic() >= due:
                done, scores = scores, []
                emit(_packed(done))
                due = monotonic() + report_seconds
    finally:
        if scores:
            emit(_packed(scores))


def _packed(scores: list[float]) -> bytes:
    return pack(f"{len(scores)}d", *scores)  # An `array` takes much longer over each item.


def _watched(function: Function) -> Function:
    def size(value: object) -> int:
        return sum(map(size, value)) if isinstance(value, list) else 1

    def growth(*lists: Any, **views: Any) -> int:
        given = [*lists, *views.values()]
        before = size(given)
        function(*lists, **views)
        return size(given) - before

    return growth


def _as_score(value: Any) -> float:
    if isinstance(value, float):
        return value
    if value is None:
        hint = Message("worker.return_hint")
        raise Failure(Verdict.BAD_SCORE, Message("worker.score_none"), hint=hint)
    kind = getattr(getattr(value, "dtype", None), "kind", "f")
    dimensions = getattr(value, "ndim", 0)
    if not hasattr(type(value), "__float__") or kind not in "biuf" or dimensions:
        name, shown = type(value).__name__, repr(value)[:60]
        raise Failure(Verdict.BAD_SCORE, Message("worker.score_not_number", type=name, value=shown))
    try:
        return float(value)
    except OverflowError:
        return float("inf" if value > 0 else "-inf")


def _as_scores(values: Any, count: int) -> memoryview:
    import numpy as np

    if values is None:
        raise Failure(Verdict.BAD_SCORE, Message("worker.scores_none", count=count))
    scores = np.asarray(values)
    if scores.shape != (count,):
        message = Message("worker.scores_shape", shape=str(scores.shape), count=count)
        raise Failure(Verdict.BAD_SCORE, message)
    if scores.dtype.kind not in "biuf":
        scores = np.array([_as_score(value) for value in scores.tolist()])
    return scores.astype(np.float64).data  # A copy, since the function may reuse its array.
