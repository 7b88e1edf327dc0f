"""One evaluation, as text and as JSON."""

from dataclasses import asdict, fields
from typing import Any

from judge.evaluation.result import Evaluation
from judge.support.terminal import align
from judge.verdicts import Verdict

JSON_FORMAT = 1


def summary_line(result: Evaluation) -> str:
    plan, tested = result.plan, sum(map(sum, result.confusion))
    if plan.train_on_all:
        scheme = "one tree on them all"
    elif plan.holdout or len(result.folds) == 1:
        scheme = f"{plan.holdout or tested} held out"
    else:
        scheme = f"{plan.folds} folds"
    return f"{result.dataset}: {result.rows} rows, {scheme}, seed {plan.seed}"


def details_text(result: Evaluation) -> str:
    """Training precision and the confusion matrix of a result that has a score."""
    names = [name[:20] for name in result.classes]
    table = [["true \\ predicted", *names]]
    table += [[name, *map(str, row)] for name, row in zip(names, result.confusion, strict=True)]
    lines = [
        f"training precision: {result.training_precision:.2f}",
        f"test rows in a branch that no training row took: {result.untrained_branch_rows}",
        align(table, ">" * len(table)),
    ]
    return "\n".join(lines)


def as_json(result: Evaluation) -> dict[str, Any]:
    record = {field.name: getattr(result, field.name) for field in fields(result)}
    del record["trees"], record["fault"]
    plan = asdict(record.pop("plan"))
    record["cpu_seconds"] = round(result.cpu_seconds, 3)
    record["peak_memory_mib"] = result.peak_memory_mib and round(result.peak_memory_mib, 1)
    head = {"format": JSON_FORMAT, "verdict": result.verdict, "precision": result.precision}
    return head | record | result.fault_json() | {"seed": plan.pop("seed"), "options": plan}


def refusal_json(verdict: Verdict | None, message: str) -> dict[str, Any]:
    """For a run that never began. Bad usage has no verdict, since it is nobody's submission."""
    head = {"format": JSON_FORMAT, "verdict": verdict, "precision": None}
    return head | {"folds": [], "message": message}
