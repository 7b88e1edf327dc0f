"""How a test calls the student's code, and whether that call suits the test."""

from collections.abc import Sequence
from dataclasses import replace

from judge.messages import Message
from judge.submission.call import SPLIT_VIEWS, VIEWS, Call, Label, read_call
from judge.submission.source import Function
from judge.support.errors import InputError


def scoring_function(call: Call, takes_labels: bool) -> Function:
    """For a check or a run. The short form is given where it serves, since C++ can have that."""
    if takes_labels and (of_a_split := [name for name in call.inputs if name in SPLIT_VIEWS]):
        raise InputError(Message("call.one_list", names=of_a_split))
    if not (takes_labels or call.sees_a_split):
        raise InputError(Message("call.needs_split"))
    if set(call.inputs) <= {"X", "feature", "indices"}:
        raise InputError(Message("call.needs_labels"))
    if call.text == short_form(call.own_names[0], takes_labels) and not call.label_values:
        return Function(None if call.name == "calc_score" else call.name, takes_labels)
    return replace(call, takes_labels=takes_labels)


def short_form(name: str, takes_labels: bool) -> str:
    return f"{name}({'labels' if takes_labels else 'groups'})"


def labelled_call(text: str, label_values: Sequence[Label], has_cases: bool) -> Call:
    are_usual = repr(list(label_values)) == "[-1, 1]"
    call = read_call(text, None if has_cases else VIEWS)
    return call if has_cases or are_usual else replace(call, label_values=tuple(label_values))


def check_views(call: Call, shape: tuple[int, int]) -> None:
    """Its views must be able to hold the most classes and groups that the test has."""
    classes, groups = shape
    if 0 < len(call.label_values) < classes:
        count = len(call.label_values)
        raise InputError(Message("call.few_label_values", classes=classes, count=count))
    if groups > 2 and {"left", "right"} & set(call.inputs):
        raise InputError(Message("call.two_groups", groups=groups))
