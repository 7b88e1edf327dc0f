"""The inputs of a call, with the solution's value for each.

The solution and the teacher's `cases.py` each run confined, in a process that no student shares.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from judge.checking.shrink import missing_name
from judge.checking.terms import TOLERANCE
from judge.messages import Message
from judge.runner.limits import Limits
from judge.runner.runners import open_runner
from judge.runner.session import Session
from judge.runner.values import Value, cut_short
from judge.submission import skim
from judge.submission.call import VIEWS, Call, read_call, with_import
from judge.submission.read import read_submission
from judge.submission.source import Function, Submission
from judge.support.errors import InputError
from judge.verdicts import Failure, Fault
from judge.verdicts.fault_text import cause_message

MAX_CASES = 1000
_NOISE = 1e-12

Inputs = Mapping[str, str]
"""Each input's value as Python, by its name."""


@dataclass(frozen=True)
class Case:
    inputs: Inputs
    expected: Value


@dataclass(frozen=True)
class Cases:
    cases: tuple[Case, ...]
    has_rule: bool = False
    """The teacher's `accept` decides, so a value that is not the solution's may be right."""
    tolerance: float = TOLERANCE

    @classmethod
    def of(cls, cases: Sequence[Case], has_rule: bool) -> "Cases":
        """Where all values are tiny, so is the tolerance, or `return 0` would pass."""
        largest = max(case.expected.largest_number for case in cases)
        tolerance = min(TOLERANCE, float(f"{largest / 100:.0e}")) if largest > _NOISE else TOLERANCE
        return cls(tuple(cases), has_rule, tolerance)

    def shown_and_withheld(self) -> tuple[list[Case], list[Case]]:
        """Students never learn every fourth value, so no table of answers earns anything."""
        return [case for n, case in enumerate(self.cases) if n % 4 != 1], list(self.cases[1::4])

    def for_students(self, call: Call) -> "Cases":
        """Every second one, and so none that is withheld."""
        shown = [
            Case({name: case.inputs[name] for name in call.inputs}, case.expected)
            for case in self.cases[::2]
        ]
        return replace(self, cases=tuple(shown))


def read_cases_file(path: str | os.PathLike[str]) -> Submission:
    code = read_submission(path)
    has_rule = skim.defines(skim.rough_text(code.files[code.entry]), ["accept"], is_cpp=False)
    return replace(code, function=read_call("cases(), accept" if has_rule else "cases()"))


def teachers_inputs(file: Submission, call: Call, limits: Limits) -> list[Inputs]:
    """What `cases()` gives. Raises InputError."""
    with teachers_session(file, limits) as session:
        given = session.evaluate(f"list(__import__('itertools').islice(cases(), {MAX_CASES + 1}))")
    if not 0 < len(given.data) <= MAX_CASES:
        raise InputError(Message("call.case_count", file=file.entry, most=MAX_CASES))
    inputs: list[Inputs] = []
    for number, case in enumerate(given.data, 1):
        pairs = case.get("dict") if isinstance(case, dict) else None
        if pairs is None or not Value(case).is_plain:
            raise InputError(Message("call.not_a_case", file=file.entry, number=number))
        inputs.append({str(name): Value(data).code for name, data in pairs})
        if missing := [name for name in call.inputs if name not in inputs[-1]]:
            facts = {"file": file.entry, "number": number, "names": missing}
            raise InputError(Message("call.case_lacks", **facts))
    return inputs


def solved(
    solution: Submission, call: Call, inputs: Iterable[Inputs], limits: Limits, has_rule: bool
) -> Cases:
    """One case for each different call. Raises InputError."""
    by_code: dict[str, Inputs] = {}
    for each in inputs:
        by_code.setdefault(with_import(call.lines(each)), each)
    with teachers_session(solution, limits) as session:
        cases = [Case(each, _solve(session, code)) for code, each in by_code.items()]
        if all(case.expected.data is None for case in cases):
            raise InputError(Message("call.solution_gives_none"))
        found = Cases.of(cases, has_rule)
        # Chance is seeded, so a solution that uses it would pass its own test, and nobody else.
        for code, case in () if has_rule else zip(by_code, cases, strict=True):
            if not (again := _solve(session, code)).equals(case.expected, found.tolerance):
                facts = {"first": case.expected.text, "second": again.text, "code": cut_short(code)}
                raise InputError(Message("call.solution_varies", **facts))
    return found


def _solve(session: Session, code: str) -> Value:
    try:
        value = session.evaluate(code)
    except Failure as failure:
        failure.fault.example = cut_short(code)
        raise
    if not value.is_plain:
        raise InputError(Message("call.solution_not_plain", value=value.text))
    return value


def advice_for_teacher(fault: Fault, mistake: str | None, function: Function) -> Message | None:
    """When the solution fails a test, the slip may be in the test."""
    if mistake == "zero_one_labels":
        return Message("call.set_label_values")
    if not isinstance(function, Call):
        return None
    if mistake == "reversed_sign":
        return Message("call.check_the_minus")
    if (name := missing_name(fault)) in function.uncalled_names:
        return Message("call.unknown_name", name=name, views=VIEWS)
    return None


@contextmanager
def teachers_session(code: Submission, limits: Limits) -> Iterator[Session]:
    """A failure in it is the assignment's fault, so it raises InputError."""
    allowed = limits.imports if limits.imports is None else tuple({*limits.imports, "numpy"})
    try:
        with (
            open_runner(code, replace(limits, imports=allowed)) as runner,
            runner.start() as session,
        ):
            _ = session.form  # Or a rule that does not load would seem to refuse every answer.
            yield session
    except Failure as failure:
        advice = advice_for_teacher(failure.fault, None, code.function)
        why = [cause_message(failure.fault), *filter(None, [advice])]
        raise InputError(Message("call.teachers_code_fails", file=code.entry, why=why)) from None
