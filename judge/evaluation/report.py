"""One evaluation, as JSON."""

from dataclasses import asdict, fields
from typing import Any

from judge.evaluation.result import Evaluation
from judge.verdicts import Verdict

JSON_FORMAT = 1


def as_json(result: Evaluation) -> dict[str, Any]:
    record = {field.name: getattr(result, field.name) for field in fields(result)}
    del record["trees"], record["fold_results"], record["fault"]
    plan = asdict(record.pop("plan"))
    record["cpu_seconds"] = round(result.cpu_seconds, 3)
    record["peak_memory_mib"] = result.peak_memory_mib and round(result.peak_memory_mib, 1)
    head = {"format": JSON_FORMAT, "verdict": result.verdict, "precision": result.precision}
    return head | record | result.fault_json() | {"seed": plan.pop("seed"), "options": plan}


def refusal_json(verdict: Verdict | None, message: str) -> dict[str, Any]:
    """For a run that never began. Bad usage has no verdict, since it is nobody's submission."""
    head = {"format": JSON_FORMAT, "verdict": verdict, "precision": None}
    return head | {"folds": [], "message": message}
