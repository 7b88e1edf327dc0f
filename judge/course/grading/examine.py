"""Running an assignment's tests on one submission."""

from collections.abc import Mapping

from judge.checking.check import check
from judge.checking.report import check_text
from judge.course.assignment import Assignment, CheckSpec, RunSpec, Test
from judge.course.assignment.keys import blamed_on
from judge.course.grades import Outcome
from judge.diagnosis.report import fault_text
from judge.evaluation.api import run_evaluation
from judge.evaluation.report import summary_line
from judge.runner.runners import Runner, open_runner
from judge.submission.source import Submission
from judge.verdicts import Verdict

Outcomes = Mapping[str, Outcome]
"""By the test's name."""

_HOPELESS = (Verdict.CE, Verdict.TLE, Verdict.MLE, Verdict.IE)


def examine(assignment: Assignment, submission: Submission, known: Outcomes) -> Outcomes:
    """Add the outcomes that are not yet known. An InputError is the assignment's fault."""
    outcomes = dict(known)
    with open_runner(submission, assignment.limits) as runner:
        while test := next_test(assignment, outcomes):
            with blamed_on(f"{assignment.path}: test {test.name!r}"):
                if isinstance(test.spec, RunSpec):
                    outcomes[test.name] = _run(runner, test.spec)
                else:
                    outcomes[test.name] = _check(runner, test.spec)
    return outcomes


def next_test(assignment: Assignment, outcomes: Outcomes) -> Test | None:
    """Passes over a test that can earn nothing, and would only hang or fail to load again."""
    for test in sorted(assignment.tests, key=lambda test: bool(test.needs)):
        is_hopeless = any(outcomes[name].verdict in _HOPELESS for name in test.needs)
        if test.name not in outcomes and not is_hopeless:
            return test
    return None


def _check(runner: Runner, spec: CheckSpec) -> Outcome:
    result = check(
        runner, spec.criterion, values=spec.values, classes=spec.classes, groups=spec.groups
    )
    return Outcome(
        result.verdict,
        mistake=result.mistake,
        summary=_summary(result.verdict, result.message, result.hint),
        details=check_text(result),
        output=result.output,
    )


def _run(runner: Runner, spec: RunSpec) -> Outcome:
    result = run_evaluation(runner, spec.dataset, spec.plan, cores=1)
    lines = [summary_line(result), *(f"Note: {note}" for note in result.notes)]
    if result.fault:
        lines.append(fault_text(result.fault))
    return Outcome(
        result.verdict,
        precision=result.precision,
        summary=_summary(result.verdict, result.message, result.hint),
        details="\n".join(lines),
        output=result.output,
    )


def _summary(verdict: Verdict, message: str, hint: str) -> str:
    if verdict == Verdict.OK:
        return ""
    first_line = message.partition("\n")[0][:200].rstrip(".")
    return " ".join(f"{first_line}. {hint}".split())
