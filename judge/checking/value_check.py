"""Whether a call gives the solution's values, and if not, the smallest input that shows it."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from math import inf

from judge.checking.cases import Case, Cases, teachers_session
from judge.checking.failures import advise, advise_at_last
from judge.messages import Message
from judge.runner.runners import Runner
from judge.runner.session import Session
from judge.runner.values import Value, cut_short
from judge.submission.call import IMPORT_NUMPY, Call, with_import
from judge.submission.source import Submission
from judge.verdicts import Failure, Fault, Verdict
from judge.verdicts.counterexample import Counterexample, WrongValue
from judge.verdicts.result import Result

_PASTED_CHARACTERS = 20_000


@dataclass
class ValueCheck(Result):
    counterexample: Counterexample | None = None
    undecided: Message | None = None
    """Why only the teacher's rule, which students do not have, can tell whether it is right."""
    staff_notes: list[Message] = field(default_factory=list)
    output: str = ""


def check_values(
    runner: Runner, call: Call, cases: Cases, rule: Submission | None, at_home: bool
) -> ValueCheck:
    """`rule` is the file with the teacher's `accept`, where that is at hand."""
    result, session = ValueCheck(), None
    with ExitStack() as stack:
        rule_session = stack.enter_context(teachers_session(rule, runner.limits)) if rule else None
        try:
            session = stack.enter_context(runner.start())
            _ = session.form
            comparison = _Comparison(result, call, cases, session, rule_session)
            shown, withheld = (cases.cases, ()) if at_home else cases.shown_and_withheld()
            comparison.try_shown(shown)
            if not result.fault:
                comparison.try_withheld(withheld)
        except Failure as failure:
            result.fault = failure.fault
    if result.fault and result.fault.verdict != Verdict.WA:
        advise(result.fault, runner)
        advise_at_last(result.fault)
    result.output = session.output if session else ""
    return result


@dataclass
class _Comparison:
    """A call that fails raises `Failure`. A wrong value is put in the result."""

    result: ValueCheck
    call: Call
    cases: Cases
    session: Session
    rule_session: Session | None

    def try_shown(self, cases: Sequence[Case]) -> None:
        for case in self._smallest_first(cases):
            got = self._value(case)
            if fault := self._fault(case, got):
                fault.example = self._example(case)
                if fault.example and not self.cases.has_rule:
                    fault.should_be = case.expected.text
                self.result.fault = fault
                self.result.counterexample = self._counterexample(case, got)
                return

    def try_withheld(self, cases: Sequence[Case]) -> None:
        """All are called before any is judged, so that no answer learns which one is wrong."""
        values = [(case, self._value(case)) for case in self._smallest_first(cases)]
        for case, got in values:
            if self._fault(case, got):
                self.result.fault = Fault(Verdict.WA, Message("call.wrong_on_withheld"))
                self.result.staff_notes += self._counterexample(case, got).sentences
                return

    def _smallest_first(self, cases: Sequence[Case]) -> list[Case]:
        return sorted(cases, key=lambda case: sum(len(case.inputs[n]) for n in self.call.inputs))

    def _value(self, case: Case) -> Value:
        try:
            return self.session.evaluate(self.call.code(case.inputs))
        except Failure as failure:
            failure.fault.example = self._example(case)
            raise

    def _example(self, case: Case) -> str:
        code = with_import(self.call.lines(case.inputs))
        return code if len(code) <= _PASTED_CHARACTERS else ""

    def _fault(self, case: Case, got: Value) -> Fault | None:
        hint = Message("worker.return_hint") if got.data is None else None
        if not got.is_plain:
            return Fault(Verdict.WA, Message("call.not_plain"))
        if self.rule_session:
            if (ruling := _ruling(self.result, self.rule_session, case, got)) is True:
                return None
            if ruling and isinstance(ruling, str):
                hint = Message.literal(cut_short(ruling))
            return Fault(Verdict.WA, Message("call.not_accepted"), hint=hint)
        if got.equals(case.expected, self.cases.tolerance):
            return None
        if not self.cases.has_rule:
            return Fault(Verdict.WA, Message("call.differs"), hint=hint)
        if not self.result.undecided:
            facts = {"call": self._given(case), "expected": case.expected.text, "got": got.text}
            self.result.undecided = Message("call.undecided", **facts)
        return None

    def _counterexample(self, case: Case, got: Value) -> Counterexample:
        wrong = WrongValue(self._given(case), case.expected.text, got.text)
        return Counterexample(Message("call.call"), Message("call.solution"), (wrong,))

    def _given(self, case: Case) -> str:
        return cut_short("; ".join(self.call.lines(case.inputs, width=inf)))


def _ruling(result: ValueCheck, rule_session: Session, case: Case, got: Value) -> object:
    """A rule that fails on an answer, as on a list that is too short, has not accepted it."""
    inputs = ", ".join(f"{name!r}: {code}" for name, code in case.inputs.items())
    values = f"{got.code_with_lists}, {case.expected.code_with_lists}"
    try:
        return rule_session.evaluate(f"{IMPORT_NUMPY}\naccept({values}, {{{inputs}}})").data
    except Failure as failure:
        result.staff_notes.append(Message("call.rule_failed", error=failure.fault.message))
        return False
