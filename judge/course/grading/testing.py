"""Running one test on one submission."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from judge.checking.check import Check, check
from judge.checking.report import check_text
from judge.comparison.compare import _seeds as seeds_from
from judge.course.assignment import CheckSpec, RunSpec
from judge.course.grades import Outcome
from judge.diagnosis.report import fault_text
from judge.evaluation.api import run_evaluation
from judge.evaluation.result import Evaluation
from judge.runner.runners import Runner
from judge.verdicts import Fault

OnResult = Callable[[Check | Evaluation], None]


def run_test(runner: Runner, spec: CheckSpec | RunSpec, on_result: OnResult) -> Outcome:
    """`on_result` gets the whole result: of a repeated run, its failure or else its first seed."""
    if isinstance(spec, CheckSpec):
        checked = check(
            runner, spec.criterion, values=spec.values, classes=spec.classes, groups=spec.groups
        )
        on_result(checked)
        outcome = _outcome(checked, [check_text(checked)], runner)
        return replace(outcome, only_mistake=checked.only_mistake)

    results = []
    for seed in seeds_from(spec.plan.seed, spec.repeats):
        result = run_evaluation(runner, spec.dataset, replace(spec.plan, seed=seed), cores=1)
        if result.fault:
            on_result(result)
            return _outcome(result, [result.heading, fault_text(result.fault)], runner)
        results.append(result)
    on_result(first := results[0])
    more = [f"The precision is the mean over {spec.repeats} seeds."] if spec.repeats > 1 else []
    return replace(
        _outcome(first, [first.heading, *more], runner),
        precision=round(fmean(result.precision or 0 for result in results), 2),
        folds=tuple(round(fold, 6) for result in results for fold in result.folds),
    )


def failed_outcome(fault: Fault) -> Outcome:
    return Outcome(fault.verdict, summary=_summary(fault), details=fault_text(fault))


def _outcome(result: Check | Evaluation, lines: list[str], runner: Runner) -> Outcome:
    notes = [
        f"Note: {note}" for note in dict.fromkeys([*getattr(result, "notes", ()), *runner.notes])
    ]
    return Outcome(
        result.verdict,
        mistake=result.mistake,
        summary=_summary(result.fault) if result.fault else "",
        details="\n".join(lines + notes),
        output=result.output,
        file=runner.name,
    )


def _summary(fault: Fault) -> str:
    first_line = fault.message.partition("\n")[0][:200].rstrip(".")
    return " ".join(f"{first_line}. {fault.hint}".split())
