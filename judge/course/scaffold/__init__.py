"""The files that `judge new` writes, from the templates beside this module."""

from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from judge.checking.criteria import CRITERIA, TOLERANCE, Criterion
from judge.course.assignment import Assignment, CheckSpec, RunSpec, Test
from judge.course.assignment.read import FORMAT
from judge.course.grades import number

_EXAMPLES = (
    ([[1, 1], [-1, -1]], "separates the classes"),
    ([[1, 1], [1, -1, -1]], "partly separates them"),
    ([[1], [1, 1, -1, -1]], "splits off one row"),
    ([[1, -1], [1, -1]], "tells nothing about them"),
    ([[1, 1, -1, -1], []], "does not split at all"),
)


def assignment_text(criterion: Criterion) -> str:
    return _render("assignment.toml", criterion=criterion, format=FORMAT)


def starter_text(criterion: Criterion | None) -> str:
    return _render("starter.py", criterion=criterion, examples=_examples(criterion))


def handout_text(assignment: Assignment, contract: str) -> str:
    return _render("handout.md", title=assignment.title, contract=contract)


def contract_text(assignment: Assignment) -> str:
    """The part of the handout that follows from the assignment.

    Of hidden tests it tells only what a right answer must be ready for: more classes or groups.
    """
    specs = [test.spec for test in assignment.tests]
    checks = [spec for spec in specs if isinstance(spec, CheckSpec)]
    datasets = [spec.dataset for spec in specs if isinstance(spec, RunSpec)]
    classes = [check.classes for check in checks] + [len(data.classes) for data in datasets]
    groups = [check.groups for check in checks]
    groups += [len(attribute.values) for data in datasets for attribute in data.attributes]
    criterion = criterion_of(assignment)
    return _render(
        "contract.md",
        assignment=assignment,
        criterion=criterion,
        examples=_examples(criterion),
        many_classes=max(classes) > 2,
        many_groups=max(groups, default=2) > 2,
        tests=[
            (test.name.replace("|", "\\|"), test.points, _asks(test)) for test in assignment.tests
        ],
        can_practise=not all(test.is_secret for test in assignment.tests),
    )


def criterion_of(assignment: Assignment) -> Criterion | None:
    """The known criterion that the first visible check asks for."""
    specs = (test.spec for test in assignment.tests if not test.hidden)
    first = next((spec.criterion for spec in specs if isinstance(spec, CheckSpec)), None)
    return CRITERIA[first] if isinstance(first, str) else None


def _asks(test: Test) -> str:
    spec = test.spec
    if test.hidden:
        return "Hidden: you will see its verdict and points."
    if isinstance(spec, CheckSpec):
        title = (
            CRITERIA[spec.criterion].title if isinstance(spec.criterion, str) else "the criterion"
        )
        asks = f"Your scores rank splits as {title} does, in any units."
        if spec.values:
            asks = f"Your scores are the values of {title}, within {TOLERANCE:g}."
        asks += " It runs only at grading." * test.is_secret
    else:
        asks = f"Trees are grown on `{spec.dataset.name}`, and their precision "
        if test.exact_precision is not None:
            asks += f"must be exactly {test.exact_precision:.2f}."
        elif test.min_precision is not None:
            asks += f"must be at least {test.min_precision:g}."
        else:
            asks += "is reported but not marked."
    return asks + f" The points need a pass in {', '.join(test.needs)}." * bool(test.needs)


def _examples(criterion: Criterion | None) -> list[tuple[str, str, str]]:
    """Each has its groups, the criterion's score, and what it shows."""
    scores = ["?"] * len(_EXAMPLES)
    if criterion:
        counts = [[[g.count(-1), g.count(1)] for g in groups] for groups, _ in _EXAMPLES]
        scores = [f"{abs(score):.4f}" for score in criterion.calc_scores(np.array(counts))]
    return [(str(g), score, remark) for (g, remark), score in zip(_EXAMPLES, scores, strict=True)]


def _render(name: str, **context: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{name}.jinja").render(context, number=number)
