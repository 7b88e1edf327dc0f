"""The worked examples of an assignment: what the handout and the starter show."""

from dataclasses import dataclass, replace

from judge.checking.cases import teachers_session
from judge.checking.examples import labels_text, split_inputs
from judge.checking.formulas import value_of
from judge.checking.terms import TOLERANCE
from judge.course.assignment.model import Assignment, CheckSpec, ValueSpec
from judge.course.assignment.schema import blamed_on_test
from judge.messages import Message
from judge.runner.runners import open_runner
from judge.runner.trying import try_out
from judge.runner.values import Value
from judge.splits import Groups
from judge.submission.call import Call, with_import
from judge.submission.source import Function, Submission

_SPLITS = (
    ([[1, 1], [-1, -1]], Message("authoring.perfect_split")),
    ([[1, 1], [1, -1, -1]], Message("authoring.useful_split")),
    ([[1], [1, 1, -1, -1]], Message("authoring.one_row_split")),
    ([[1, -1], [1, -1]], Message("authoring.useless_split")),
    ([[1, 1, -1, -1], []], Message("authoring.one_sided_split")),
)
_LISTS = (
    ([[1, 1, 1]], Message("authoring.pure_list")),
    ([[1, 1, 1, -1]], Message("authoring.uneven_list")),
    ([[1, -1, 1, -1]], Message("authoring.even_list")),
)
_CASES_SHOWN, _CHARACTERS_SHOWN = 3, 500


@dataclass(frozen=True)
class Example:
    code: str
    """Python that runs below the student's own. Its last line gives the value."""
    expected: Value | None
    """None where any value may be right, as in a contest."""
    remark: Message | None = None
    groups: Groups | None = None
    """The split, if the function has the short form, which C++ can have too."""
    tolerance: float = TOLERANCE

    @property
    def given(self) -> str | Groups:
        """What `runner.trying.try_out` takes."""
        return self.groups or self.code

    def is_met_by(self, value: Value) -> bool:
        return self.expected is None or value.equals(self.expected, self.tolerance)


def examples_of(assignment: Assignment) -> dict[Function, list[Example]]:
    """For each of its parts. They tell nothing of a hidden test. It may run the teacher's code."""
    examples = {}
    for function, tests in assignment.parts.items():
        shown = [t for t in tests if not t.hidden and isinstance(t.spec, CheckSpec | ValueSpec)]
        with blamed_on_test(assignment.path, (shown or tests)[0].name):
            spec = shown[0].spec if shown else None
            if isinstance(spec, ValueSpec):
                examples[function] = _of_cases(spec)
            elif isinstance(spec, CheckSpec):
                examples[function] = _of_a_criterion(assignment, function, spec)
            else:
                is_secret = isinstance(function, Call) and all(test.hidden for test in tests)
                examples[function] = [] if is_secret else _unsolved(function)
    return examples


def _of_cases(spec: ValueSpec) -> list[Example]:
    """The first few that are short, and whose values differ."""
    by_value: dict[str, Example] = {}
    remark = Message("call.one_of_many") if spec.solved.has_rule else None
    for case in spec.at_home.cases:
        code, text = with_import(spec.call.lines(case.inputs)), case.expected.text
        if len(by_value) < _CASES_SHOWN and len(code + text) <= _CHARACTERS_SHOWN:
            example = Example(code, case.expected, remark, tolerance=spec.solved.tolerance)
            by_value.setdefault(text, example)
    return list(by_value.values())


def _splits(function: Function) -> tuple[tuple[Groups, Message], ...]:
    return _LISTS if function.takes_labels else _SPLITS


def _unsolved(function: Function) -> list[Example]:
    if isinstance(function, Call):
        call = function.without_minus
        return [
            Example(with_import(call.lines(split_inputs(call, groups, 2))), None, remark)
            for groups, remark in _splits(function)
        ]
    name, takes_labels = function.names()[0], function.takes_labels
    return [
        Example(f"{name}({labels_text(groups, takes_labels)})", None, remark, groups)
        for groups, remark in _splits(function)
    ]


def _of_a_criterion(assignment: Assignment, function: Function, spec: CheckSpec) -> list[Example]:
    examples, values = _unsolved(function), _values(assignment, function, spec)
    if not values:
        return examples
    return [replace(each, expected=value) for each, value in zip(examples, values, strict=True)]


def _values(assignment: Assignment, function: Function, spec: CheckSpec) -> list[Value]:
    """A sheet's function may rank splits as the criterion does, and yet have other values."""
    splits = [groups for groups, _ in _splits(function)]
    if isinstance(function, Call):
        if solution := assignment.solution_for(function):
            with teachers_session(solution, assignment.limits) as session:
                return [session.evaluate(each.code) for each in _unsolved(function)]
        if function.is_negated:
            return []
    if isinstance(spec.criterion, str):
        return [Value(value_of(spec.record, groups)) for groups in splits]
    if not isinstance(spec.criterion, Submission):
        return []
    with open_runner(spec.criterion) as reference:  # It need not work with two classes.
        values = [tried.value for tried in try_out(reference, splits) if tried.value]
    return values if len(values) == len(splits) else []
