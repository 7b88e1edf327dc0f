"""Running one test on one submission."""

from dataclasses import replace
from statistics import fmean

from judge.checking.check import Check, check
from judge.checking.check_result import advised_fault, counterexample_of, finding
from judge.checking.value_check import check_values
from judge.course.assignment import CheckSpec, RunSpec, ValueSpec
from judge.course.assignment.model import Spec
from judge.course.grades import Outcome
from judge.evaluation.api import seeds_from
from judge.evaluation.one_run import Run
from judge.evaluation.run_result import Evaluation
from judge.messages import Message
from judge.runner.runners import Runner
from judge.support.declarations import values_of
from judge.support.errors import JudgeError
from judge.verdicts.result import Result, judges_fault


def run_test(runner: Runner, spec: Spec) -> tuple[Outcome, Result]:
    """Give the whole result too. That of a repeated run is its failure, or else its first seed."""
    if isinstance(spec, ValueSpec):
        return _compare_values(runner, spec)
    return _check(runner, spec) if isinstance(spec, CheckSpec) else _grow_trees(runner, spec)


def _check(runner: Runner, spec: CheckSpec) -> tuple[Outcome, Check]:
    result = check(runner, **values_of(spec))
    found = () if result.fault else (finding(result),)
    outcome = replace(
        _outcome(result),
        fault=advised_fault(result),
        counterexample=counterexample_of(result),
        notes=(*found, *(note for note in result.note_messages if note in runner.notes)),
        staff_notes=tuple(note for note in result.note_messages if note not in runner.notes),
        only_mistake=result.only_mistake,
    )
    return outcome, result


def _compare_values(runner: Runner, spec: ValueSpec) -> tuple[Outcome, Result]:
    try:
        at_home = spec.solved is spec.solution
        result = check_values(runner, spec.call, spec.solved, spec.rule, at_home)
    except JudgeError as error:
        fault = judges_fault(error)
        return Outcome(fault.verdict, fault=fault), Result(fault=fault)
    found = result.undecided or Message("call.passes", count=len(spec.solved.cases))
    outcome = Outcome(
        None if result.undecided and not result.fault else result.verdict,
        mistake=result.mistake,
        fault=result.fault,
        counterexample=result.counterexample,
        notes=runner.notes if result.fault else (found, *runner.notes),
        output=result.output,
        file=runner.name,
        staff_notes=tuple(result.staff_notes),
    )
    return outcome, result


def _grow_trees(runner: Runner, spec: RunSpec) -> tuple[Outcome, Evaluation]:
    results = []
    for seed in seeds_from(spec.plan.seed, spec.repeats):
        result = Run(runner, spec.dataset, replace(spec.plan, seed=seed)).result()
        if result.fault:
            return _run_outcome(result, runner), result
        results.append(result)
    first = _run_outcome(results[0], runner)
    mean = (Message("results.mean_of_runs", count=spec.repeats),) if spec.repeats > 1 else ()
    outcome = replace(
        first,
        notes=(*first.notes, *mean),
        precision=round(fmean(result.precision or 0 for result in results), 2),
        folds=tuple(round(fold, 6) for result in results for fold in result.folds),
    )
    return outcome, results[0]


def _run_outcome(result: Evaluation, runner: Runner) -> Outcome:
    """A student can do nothing about the seed, the folds, or how the teacher's table was read."""
    notes = result.note_messages
    on_code = [note for note in notes if note in runner.notes or note.id == "evaluation.rescued"]
    staff_notes = (result.heading_message, *(note for note in notes if note not in on_code))
    return replace(_outcome(result), notes=tuple(on_code), staff_notes=staff_notes)


def _outcome(result: Check | Evaluation) -> Outcome:
    return Outcome(
        result.verdict,
        mistake=result.mistake,
        fault=result.fault,
        output=result.output,
        file=result.submission,
    )
