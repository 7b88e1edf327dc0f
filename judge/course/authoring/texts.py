"""The handout, the starter, the solution and `assignment.toml`, from the templates beside this."""

import json
import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from judge.checking.criteria import DEFAULT_CRITERION, Criterion
from judge.course.assignment import Assignment, CheckSpec, RunSpec, Test, ValueSpec
from judge.course.assignment.assignment_file import FORMAT
from judge.course.authoring.parts import definitions_of, parts_of
from judge.course.grades import number
from judge.language.sentences import listed
from judge.language.translation import add_translation, current_language, speaking
from judge.messages import Message
from judge.submission.call import Call


def assignment_text(criteria: Sequence[Criterion]) -> str:
    """With no criteria, a contest."""
    template = "assignment.toml" if criteria else "contest.toml"
    return _render(template, criteria=criteria, format=FORMAT, language=current_language())


def solution_text(criteria: Sequence[Criterion]) -> str:
    """A shipped submission is preferred, since its digits are those of the reference scores."""
    criteria = criteria or [DEFAULT_CRITERION]
    if len(criteria) == 1 and criteria[0].path.is_file():
        return criteria[0].path.read_text(encoding="utf-8")
    return _render("solution.py", criteria=criteria)


def own_solution_text(code: str, impurity: str | None) -> str:
    """The teacher's own file, with the gain of its impurity if that is what it defines."""
    return code + (_render("own_solution.py", impurity=impurity) if impurity else "")


def starter_text(assignment: Assignment, online: bool = False) -> str:
    with speaking(assignment.language):
        return _render("starter.py", online=online, **_contract(assignment)).lstrip()


def handout_text(assignment: Assignment, rules: str) -> str:
    with speaking(assignment.language):
        return _render("handout.md", title=assignment.title, rules=rules)


def rules_text(assignment: Assignment, online: bool = False) -> str:
    """The part of the handout that follows from the assignment. The site's is for its reader."""
    with speaking(current_language() if online else assignment.language):
        return _render(
            "rules.md",
            assignment=assignment,
            asks=asks,
            has_runs=any(isinstance(test.spec, RunSpec) for test in assignment.visible.tests),
            online=online,
            secret=[test.name for test in assignment.tests if test.hidden],
            **_contract(assignment),
        )


def _contract(assignment: Assignment) -> dict[str, Any]:
    """Of hidden tests it tells only what a right answer must be ready for."""
    parts = parts_of(assignment)
    most = [test.spec.most for test in assignment.tests if test.spec]
    return {
        "parts": parts,
        "short_parts": [part for part in parts if not part.call],
        "definitions": definitions_of(parts),
        "views": {name for part in parts for name in part.views},
        "uses_numpy": any("np." in each.code for part in parts for each in part.examples),
        "label_sets": list({part.label_values for part in parts} - {None}),
        "has_splits": any(part.scores_splits for part in parts),
        "many_classes": max((classes for classes, _ in most), default=2) > 2,
        "many_groups": max((groups for _, groups in most), default=2) > 2,
    }


def asks(test: Test) -> Message:
    """What the handout says that a test demands."""
    if test.hidden:
        return Message("authoring.hidden")
    sentences, function = [], test.function
    name = function.on_one_line if isinstance(function, Call) else function.names()[0]
    if isinstance(spec := test.spec, CheckSpec):
        sentences += spec.terms.claims(name)
    elif isinstance(spec, ValueSpec) and spec.rule:
        sentences.append(Message("terms.accepted", function=name))
    elif isinstance(spec, ValueSpec):
        sentences.append(Message("terms.solution", function=name, tolerance=spec.solved.tolerance))
    elif isinstance(spec, RunSpec):
        sentences += _run_asks(test, spec)
    if test.needs:
        sentences.append(Message("authoring.needs", tests=test.needs))
    return Message.joined(*sentences)


def _run_asks(test: Test, spec: RunSpec) -> list[Message]:
    function, data = test.function.names()[0], spec.dataset
    grows = Message("authoring.grows", function=function, label=data.label_name, dataset=data.name)
    rule = Message("authoring.any_precision")
    if test.exact_precision is not None:
        rule = Message("authoring.exact_precision", precision=test.exact_precision)
    elif test.min_precision is not None:
        rule = Message("authoring.min_precision", precision=test.min_precision)
    mean = [Message("authoring.mean_precision", runs=spec.repeats)] if spec.repeats > 1 else []
    return [grows, *mean, rule]


def _comment(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="# ", subsequent_indent="# ")


def _render(name: str, **context: Any) -> str:
    return _environment().get_template(f"{name}.jinja").render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    add_translation(environment)
    environment.filters["capitalised"] = lambda name: str(name)[:1].upper() + str(name)[1:]
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    environment.filters |= {"comment": _comment, "listed": listed, "number": number}
    return environment
