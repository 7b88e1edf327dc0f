"""What the handout and the starter say of each function that students write."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from judge.checking.criteria import Criterion
from judge.checking.examples import labels_text
from judge.course.assignment import Assignment, CheckSpec, Test, ValueSpec
from judge.course.assignment.worked_examples import Example, examples_of
from judge.messages import Message
from judge.submission.call import IMPORT_NUMPY, Call, parameters_for
from judge.submission.source import Function


class Part(NamedTuple):
    function: Function
    tests: Sequence[Test]
    examples: Sequence[Example]
    is_first: bool
    """No earlier part calls the same function."""

    @property
    def name(self) -> str:
        return self.function.names()[0]

    @property
    def call(self) -> Call | None:
        return self.function if isinstance(self.function, Call) else None

    @property
    def heading(self) -> str:
        is_class = self.call and self.call.methods_of(self.name)
        return f"class {self.name}" if is_class else f"{self.name}({self.function.parameters})"

    @property
    def criterion(self) -> Criterion | None:
        """What its first visible check asks for."""
        specs = (test.spec for test in self.tests if not test.hidden)
        return next((spec.record for spec in specs if isinstance(spec, CheckSpec)), None)

    @property
    def scores_splits(self) -> bool:
        is_scorer = not all(isinstance(test.spec, ValueSpec) for test in self.tests)
        return is_scorer and not self.function.takes_labels

    @property
    def views(self) -> Sequence[str]:
        has_own_inputs = all("cases" in test.files for test in self.tests)
        return self.call.inputs if self.call and not has_own_inputs else ()

    @property
    def label_values(self) -> tuple[str, ...] | None:
        """As Python. Empty for the usual labels, and None if the judge gives it no labels."""
        if not self.call:
            return ()
        return tuple(map(repr, self.call.label_values)) if self.views else None

    @property
    def has_unseen_inputs(self) -> bool:
        shown = [test for test in self.tests if not test.hidden]
        return any(isinstance(t.spec, ValueSpec) or "criterion" in t.files for t in shown)

    @property
    def rows(self) -> list[tuple[str, str | None, Message | None]]:
        """For the short form: each example's argument, its value, and what it shows."""
        return [
            (
                labels_text(each.groups or [], self.function.takes_labels),
                _four_places(each.expected.data) if each.expected else None,
                each.remark,
            )
            for each in self.examples
        ]

    @property
    def statements(self) -> list[tuple[list[str], str, str | None, Message | None]]:
        """For a call: each example's first lines, its last line, its value, and what it shows."""
        lines = [each.code.removeprefix(f"{IMPORT_NUMPY}\n").split("\n") for each in self.examples]
        return [
            (above, last, each.expected.text if each.expected else None, each.remark)
            for (*above, last), each in zip(lines, self.examples, strict=True)
        ]


class Definition(NamedTuple):
    """Something that the starter defines for a call."""

    name: str
    parameters: str
    methods: dict[str, str] | None
    """The parameters of each method, if it is a class."""


def parts_of(assignment: Assignment) -> list[Part]:
    parts: list[Part] = []
    for function, examples in examples_of(assignment).items():
        is_first = all(part.name != function.names()[0] for part in parts)
        parts.append(Part(function, assignment.parts[function], examples, is_first))
    return parts


def definitions_of(parts: Sequence[Part]) -> list[Definition]:
    """Each name once. Those of the short form have a text of their own."""
    calls = [part.call for part in parts if part.call]
    short = {part.name for part in parts if not part.call}
    names = dict.fromkeys(name for call in calls for name in call.own_names if name not in short)
    return [_definition(name, calls) for name in names]


def _definition(name: str, calls: Sequence[Call]) -> Definition:
    parameters = parameters_for([use for call in calls for use in call.uses_of(name)])
    uses = defaultdict(list)
    for method, use in (each for call in calls for each in call.methods_of(name)):
        uses[method].append(use)
    if not uses:
        return Definition(name, parameters, None)
    methods = {method: parameters_for(uses[method]) for method in uses}
    return Definition(name, "", {"__init__": parameters} | methods)


def _four_places(number: float) -> str:
    """As Python, so that the starter can hold it."""
    return f"{round(number, 4) + 0.0:.4f}" if abs(number) < float("inf") else f'float("{number}")'
