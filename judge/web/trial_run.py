"""What Run does: a student's code on the handout's examples, and on the lines that they typed."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, permutations
from pathlib import Path

from judge.checking.failures import advise
from judge.checking.terms import TOLERANCE
from judge.course.assignment import Assignment, CheckSpec, Test, ValueSpec
from judge.course.assignment.worked_examples import Example, examples_of
from judge.messages import Message
from judge.runner.runners import open_runner
from judge.runner.trying import Tried, try_out
from judge.submission.source import Function
from judge.submission.work import work_of_files
from judge.verdicts import Fault, Verdict

CALL_SECONDS, PART_SECONDS = 3, 10
"""For one call, and for all the calls of one of the assignment's functions."""
_MOST_CPP_CALLS = 10
_ENDS_THE_TRIAL = (Verdict.TLE, Verdict.MLE)
_CHANGES_OF_BASE = [math.log(old, new) for old, new in permutations((2, math.e, 10), 2)]
_LABELS = r"\[[-\d,\s]*\]"
_SPLIT = rf"\[\s*{_LABELS}(?:\s*,\s*{_LABELS})*\s*\]"

_examples: dict[Path, dict[Function, list[Example]]] = {}
"""Making them may run the teacher's code. Each version of an assignment has a path of its own."""


@dataclass(frozen=True)
class TrialJob:
    served: int
    files: Mapping[str, bytes]
    lines: str


@dataclass(frozen=True)
class TrialCall:
    code: str
    is_typed: bool
    expected: str | None = None
    got: str | None = None
    is_as_expected: bool = False
    may_differ: bool = False
    """A right answer may give another value, as when only the order of the splits is tested."""
    fault: Fault | None = None
    printed: str = ""


@dataclass(frozen=True)
class TrialResult:
    calls: tuple[TrialCall, ...] = ()
    problem: Message | None = None


def run_trial(assignment: Assignment, job: TrialJob) -> TrialResult:
    """No test and no dataset comes near it: the code is given only what the student can read."""
    work = work_of_files(job.files, assignment.handed_out)
    if work.reason:
        return TrialResult(problem=work.reason)
    seconds = min(assignment.limits.check_seconds, PART_SECONDS)
    limits = replace(assignment.limits, cpu_seconds=seconds)
    if assignment.path not in _examples:
        _examples[assignment.path] = examples_of(assignment)
    examples = _examples[assignment.path]
    typed_for = _function_in(job.lines, list(examples))
    calls: list[TrialCall] = []
    problem = None
    # The typed lines go first, so that no example's failure can keep them from running.
    for function in sorted(examples, key=lambda function: function != typed_for):
        with open_runner(work.candidates(function)[0], limits) as runner:
            typed = []
            if job.lines and function == typed_for:
                in_python = [Example(job.lines, None)]
                typed = _calls_in_cpp(job.lines, function) if runner.is_cpp else in_python
                problem = None if typed else Message("editor.no_cpp_call")
            wanted = typed + examples[function]
            tries = try_out(runner, [example.given for example in wanted], CALL_SECONDS)
            for fault in filter(None, (tried.fault for tried in tries)):
                advise(fault, runner)
        may_differ = _may_differ(
            assignment.parts[function], examples[function], tries[len(typed) :]
        )
        for place, (example, tried) in enumerate(zip(wanted, tries, strict=False)):
            code = _in_cpp(example, function) if runner.is_cpp else example.code
            calls.append(_call(replace(example, code=code), tried, place < len(typed), may_differ))
        if any(tried.fault and tried.fault.verdict in _ENDS_THE_TRIAL for tried in tries):
            break
    return TrialResult(tuple(calls), problem)


def _function_in(lines: str, functions: list[Function]) -> Function:
    """A notebook is cut down to what one function needs, so the lines go with one that they use."""
    words = set(re.findall(r"\w+", lines))
    return next((each for each in reversed(functions) if words & {*each.names()}), functions[0])


def _may_differ(tests: Sequence[Test], examples: list[Example], tries: list[Tried]) -> bool:
    """Whether a right answer could give these values where they are not the examples' own."""
    specs = [test.spec for test in tests if not test.hidden]
    if cases := [spec for spec in specs if isinstance(spec, ValueSpec)]:
        return all(spec.solved.has_rule for spec in cases)
    scored = [
        (sorted(chain(*example.groups or ())), example.expected.data, tried.value.data)
        for example, tried in zip(examples, tries, strict=False)
        if example.expected and tried.value
    ]
    if not all(isinstance(value, int | float) for _, *values in scored for value in values):
        return False
    if exact := [spec for spec in specs if isinstance(spec, CheckSpec) and spec.values]:
        return all(spec.any_base for spec in exact) and any(
            all(abs(got - right * factor) <= TOLERANCE for _, right, got in scored)
            for factor in _CHANGES_OF_BASE
        )
    # In any units, two splits of the same labels must be in the right order.
    return all(
        got > other_got
        for (labels, right, got), (other_labels, other_right, other_got) in permutations(scored, 2)
        if labels and labels == other_labels and right > other_right + TOLERANCE
    )


def _calls_in_cpp(lines: str, function: Function) -> list[Example]:
    """A C++ function can only be given labels, so each list of them in the lines is one call."""
    text = lines.replace("{", "[").replace("}", "]")
    calls = []
    for found in re.findall(_LABELS if function.takes_labels else _SPLIT, text):
        with suppress(ValueError):
            groups = [json.loads(found)] if function.takes_labels else json.loads(found)
            if any(groups) and all(label in (-1, 1) for group in groups for label in group):
                calls.append(Example(found, None, groups=groups))
    return calls[:_MOST_CPP_CALLS]


def _in_cpp(example: Example, function: Function) -> str:
    if not example.groups:
        return example.code
    argument = str(example.groups[0] if function.takes_labels else example.groups)
    return f"{function.names(is_cpp=True)[0]}({argument.replace('[', '{').replace(']', '}')})"


def _call(example: Example, tried: Tried, is_typed: bool, may_differ: bool) -> TrialCall:
    value, expected = tried.value, example.expected
    return TrialCall(
        example.code,
        is_typed,
        expected=expected.text if expected else None,
        got=value.text if value else None,
        is_as_expected=bool(value and expected and example.is_met_by(value)),
        may_differ=may_differ,
        fault=tried.fault,
        printed=tried.printed,
    )
