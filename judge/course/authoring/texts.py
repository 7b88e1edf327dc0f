"""The handout, the starter, the solution and `assignment.toml`, from the templates beside this."""

import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from judge.checking.criteria import CRITERIA, TOLERANCE, Criterion
from judge.course.assignment import Assignment, CheckSpec, RunSpec, Test
from judge.course.assignment.read import FORMAT
from judge.course.grades import number
from judge.submission.source import Function
from judge.support.text import plural

_SPLITS = (
    ([[1, 1], [-1, -1]], "separates the classes"),
    ([[1, 1], [1, -1, -1]], "partly separates them"),
    ([[1], [1, 1, -1, -1]], "splits off one row"),
    ([[1, -1], [1, -1]], "tells nothing about them"),
    ([[1, 1, -1, -1], []], "does not split at all"),
)
_LISTS = (
    ([1, 1, 1], "is pure"),
    ([1, 1, 1, -1], "is mostly one class"),
    ([1, -1, 1, -1], "is evenly mixed"),
)


class Part(NamedTuple):
    """One function that students write."""

    function: Function
    criterion: Criterion | None
    """What its first visible check asks for, if that is a known criterion."""

    @property
    def name(self) -> str:
        return self.function.names()[0]

    @property
    def parameter(self) -> str:
        return "labels" if self.function.takes_labels else "label_groups"

    @property
    def examples(self) -> list[tuple[str, str | None, str]]:
        """Each has its argument, the right value, and what it shows."""
        cases = _LISTS if self.function.takes_labels else _SPLITS
        if not (criterion := self.criterion):
            return [(str(case), None, remark) for case, remark in cases]
        names = runpy.run_path(str(criterion.path))
        right = names[criterion.name if criterion.is_impurity else "calc_score"]
        return [(str(case), f"{abs(right(case)):.4f}", remark) for case, remark in cases]


def assignment_text(criteria: Sequence[Criterion]) -> str:
    """With no criteria, a contest."""
    template = "assignment.toml" if criteria else "contest.toml"
    return _render(template, criteria=criteria, format=FORMAT)


def solution_text(criteria: Sequence[Criterion]) -> str:
    if len(criteria) > 1:
        return _render("solution.py", names=[criterion.name for criterion in criteria])
    return (criteria[0] if criteria else CRITERIA["info_gain"]).path.read_text(encoding="utf-8")


def starter_text(assignment: Assignment, online: bool = False) -> str:
    return _render("starter.py", online=online, **_contract(assignment)).lstrip()


def handout_text(assignment: Assignment, rules: str) -> str:
    return _render("handout.md", title=assignment.title, rules=rules)


def rules_text(assignment: Assignment, online: bool = False) -> str:
    """The part of the handout that follows from the assignment."""
    tests = [(test.name.replace("|", "\\|"), test.points, _asks(test)) for test in assignment.tests]
    return _render(
        "rules.md",
        assignment=assignment,
        tests=tests,
        online=online,
        secret=[test.name for test in assignment.tests if test.is_secret],
        **_contract(assignment),
    )


def _contract(assignment: Assignment) -> dict[str, Any]:
    """Of hidden tests it tells only what a right answer must be ready for."""
    specs = [test.spec for test in assignment.tests]
    checks = [spec for spec in specs if isinstance(spec, CheckSpec)]
    datasets = [spec.dataset for spec in specs if isinstance(spec, RunSpec)]
    classes = [check.classes for check in checks] + [len(data.classes) for data in datasets]
    groups = [check.groups for check in checks]
    groups += [len(attribute.values) for data in datasets for attribute in data.attributes]
    parts = [Part(function, _criterion_of(tests)) for function, tests in assignment.parts.items()]
    return {
        "parts": parts,
        "has_splits": not all(part.function.takes_labels for part in parts),
        "many_classes": max(classes, default=2) > 2,
        "many_groups": max(groups, default=2) > 2,
    }


def _criterion_of(tests: Sequence[Test]) -> Criterion | None:
    specs = (test.spec for test in tests if not test.hidden)
    first = next((spec.criterion for spec in specs if isinstance(spec, CheckSpec)), None)
    return CRITERIA[first] if isinstance(first, str) else None


def _asks(test: Test) -> str:
    if test.hidden:
        return "Hidden: you will see its verdict and points."
    sentences = []
    if isinstance(test.spec, CheckSpec):
        sentences.append(_check_asks(test, test.spec))
    if isinstance(test.spec, RunSpec):
        sentences.append(_run_asks(test, test.spec))
    if test.needs:
        sentences.append(f"The points need a pass in {', '.join(test.needs)}.")
    return " ".join(sentences).replace("|", "\\|")


def _check_asks(test: Test, spec: CheckSpec) -> str:
    name = f"`{test.function.names()[0]}`"
    title = CRITERIA[spec.criterion].title if isinstance(spec.criterion, str) else "the criterion"
    if spec.values:
        return f"{name} gives the values of {title}, within {TOLERANCE:g}."
    if test.function.takes_labels:
        return f"{name} gives the {title} of a list, in any units."
    return f"{name} ranks splits as {title} does, in any units."


def _run_asks(test: Test, spec: RunSpec) -> str:
    rule = "is reported but not marked"
    if test.exact_precision is not None:
        rule = f"must be exactly {test.exact_precision:.2f}"
    elif test.min_precision is not None:
        rule = f"must be at least {test.min_precision:g}"
    mean = f", averaged over {spec.repeats} seeds," if spec.repeats > 1 else ""
    return (
        f"`{test.function.names()[0]}` grows trees that predict `{spec.dataset.label_name}` in "
        f"`{spec.dataset.name}`. Their precision{mean} {rule}."
    )


def _render(name: str, **context: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["sentence_case"] = lambda text: text[:1].upper() + text[1:]
    return environment.get_template(f"{name}.jinja").render(context, number=number, plural=plural)
