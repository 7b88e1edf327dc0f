"""Calls written as a student would write them, so that they run as they stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from judge.runner import protocol
from judge.runner.runners import Runner
from judge.runner.worker.split_views import views_of_split
from judge.splits import Groups, class_labels
from judge.submission.call import Call, with_import

Table = list[list[int]]
"""A split as counts: `table[group][class]`."""

_LONG_RUN = 6


@dataclass(frozen=True)
class Signature:
    """How the student's function is called."""

    name: str
    form: bytes
    class_count: int
    is_cpp: bool
    takes_labels: bool
    call: Call | None = None

    @classmethod
    def of(cls, runner: Runner, form: bytes, class_count: int) -> "Signature":
        name = runner.function.names(runner.is_cpp)[-1 if form == protocol.COUNTS else 0]
        if not runner.isolated and runner.name.isidentifier():
            name = runner.name
        call = runner.function if isinstance(runner.function, Call) else None
        return cls(name, form, class_count, runner.is_cpp, runner.function.takes_labels, call)

    @property
    def styles(self) -> list[str]:
        """Which wordings of a hint suit it, the closest first."""
        counts = self.form == protocol.COUNTS
        suits = {"impurity": self.takes_labels, "cpp": self.is_cpp, "counts": counts}
        if call := self.call:
            suits |= {"smaller": call.is_negated, "label_values": bool(call.label_values)}
        return [style for style in suits if suits[style]]

    @property
    def true(self) -> str:
        """What an example prints when its relation holds."""
        return "1" if self.is_cpp else "True"

    def example(self, cases: Sequence[Groups], relation: str = "") -> str:
        """One call, or two with a relation such as `>` that should hold between them."""
        if self.call:
            return self._as_called(self.call, cases, relation)
        if self.is_cpp:
            return self._in_cpp(cases, relation)
        if self.form == protocol.COUNTS:
            batches = [[counts_of(case, self.class_count)] for case in cases]
            return self.counts_example(batches, relation)
        classes = f", classes={class_labels(self.class_count)}"
        extra = classes if self.form == protocol.LISTS_AND_CLASSES else ""
        calls = [f"{self.name}({labels_text(case, self.takes_labels)}{extra})" for case in cases]
        return f" {relation} ".join(calls)

    def counts_example(self, batches: list[list[Table]], relation: str) -> str:
        """A relation is between the middle splits of two batches."""
        calls = [
            f"{self.name}(numpy.array({batch}))" + (f"[{len(batch) // 2}]" if relation else "")
            for batch in batches
        ]
        return "import numpy\n" + f" {relation} ".join(calls)

    def _as_called(self, call: Call, cases: Sequence[Groups], relation: str) -> str:
        each = [call.lines(split_inputs(call, case, self.class_count)) for case in cases]
        above, values = each[0][:-1], [lines[-1] for lines in each]
        if relation and max(map(len, each)) > 1:  # The two calls would share their variables.
            (*first, a), (*second, b) = each
            above, values = [*first, f"first = {a}", *second, f"second = {b}"], ["first", "second"]
        return with_import([*above, f" {relation} ".join(values)])

    def _in_cpp(self, cases: Sequence[Groups], relation: str) -> str:
        """The arguments are variables, since the parameter may be a reference."""
        kind = "vector<int>" if self.takes_labels else "vector<vector<int>>"
        values = [str(case[0] if self.takes_labels else case) for case in cases]
        variables = dict(zip("ab", values, strict=False))
        declared = ", ".join(f"{name} = {value}" for name, value in variables.items())
        calls = f" {relation} ".join(f"{self.name}({name})" for name in variables)
        printed = f"cout << ({calls});" if relation else f"cout << {calls};"
        return f"{kind} {declared.replace('[', '{').replace(']', '}')};\n{printed}"


def split_inputs(call: Call, groups: Groups, class_count: int) -> dict[str, str]:
    """What the worker gives the call for this split, as Python."""
    classes = (call.label_values or class_labels(class_count))[:class_count]
    written = dict(zip(class_labels(class_count), classes, strict=True))
    groups = [[written[label] for label in group] for group in groups]  # type: ignore[misc]
    views = views_of_split(call.inputs, groups, classes, lambda a: f"np.array({_list_text(a)})")
    return {name: _view_text(name, view) for name, view in views.items()}


def _view_text(name: str, view: Any) -> str:
    if name == "groups":
        return labels_text(view)
    if name == "indices" and len(view) > _LONG_RUN**2:
        others = sorted(set(range(view[-1])) - set(view))
        return f"[row for row in range({view[-1] + 1}) if row not in {others}]"
    return _list_text(view) if isinstance(view, list) else str(view)


def counts_of(groups: Groups, class_count: int) -> Table:
    return [list(map(group.count, class_labels(class_count))) for group in groups]


def labels_text(groups: Groups, takes_labels: bool = False) -> str:
    """A split, or its one list if it stands for an impurity's argument.

    >>> labels_text([[1] * 20 + [-1], [1, -1]])
    '[[1] * 20 + [-1], [1, -1]]'
    """
    lists = ", ".join(map(_list_text, groups))
    return lists if takes_labels else f"[{lists}]"


def _list_text(group: list[Any]) -> str:
    runs = [(label, len(list(run))) for label, run in groupby(group)]
    if len(group) <= _LONG_RUN * max(1, len(runs)):
        return repr(group)
    return " + ".join(f"[{item!r}] * {n}" if n > 1 else f"[{item!r}]" for item, n in runs)
