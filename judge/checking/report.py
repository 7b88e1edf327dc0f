"""One check, as text and as JSON."""

from dataclasses import fields
from math import isfinite
from textwrap import indent
from typing import Any

from judge.checking.check_result import Check, ScoredSplit
from judge.checking.criteria import CRITERIA
from judge.diagnosis.examples import call_text
from judge.diagnosis.report import VERDICT_NAMES, fault_text
from judge.evaluation.report import JSON_FORMAT
from judge.runner import protocol
from judge.verdicts import Verdict


def check_text(check: Check) -> str:
    """Not yet safe for a terminal: pass it through `plain`."""
    if check.fault is None:
        same = "gives the values of" if check.values else "ranks splits as"
        return (
            f"OK ({VERDICT_NAMES[Verdict.OK]}): it {same} {check.title}"
            f"{'' if check.values else ' does'} ({check.criterion}), "
            f"within {check.tolerance:g}, on {check.calls:,} splits"
        )
    if not check.counterexample:
        return fault_text(check.fault)
    headline, rest = fault_text(check.fault).split("\n", 1)
    lines = [headline, indent(_table(check.counterexample, check.title), "  "), rest]
    if not check.hint and check.criterion in CRITERIA:
        lines.append(f"The formula is {CRITERIA[check.criterion].formula}.")
    return "\n".join(lines)


def as_json(check: Check) -> dict[str, Any]:
    record = {field.name: getattr(check, field.name) for field in fields(check)}
    record["counterexample"] = check.counterexample and [
        {"groups": split.groups, "score": _number(split.score), "expected": _number(split.expected)}
        for split in check.counterexample
    ]
    del record["fault"]
    record |= check.fault_json()
    record["hint"] = check.hint or None
    record["cpu_seconds"] = round(check.cpu_seconds, 3)
    return {"format": JSON_FORMAT, "verdict": check.verdict} | record


def _table(splits: tuple[ScoredSplit, ...], title: str) -> str:
    scores = _distinct([split.score for split in splits])
    expected = _distinct([split.expected for split in splits])
    calls = [call_text(split.groups, protocol.LISTS) for split in splits]
    groups = [call.removeprefix("calc_score(").removesuffix(")") for call in calls]
    columns = [["split", *groups], [title, *expected], ["yours", *scores]]
    widths = [max(map(len, column)) for column in columns]
    return "\n".join(
        f"{split:<{widths[0]}}   {theirs:>{widths[1]}}   {yours:>{widths[2]}}"
        for split, theirs, yours in zip(*columns, strict=True)
    )


def _distinct(numbers: list[float]) -> list[str]:
    """To four places, or in full where that would hide a difference."""
    short = [f"{round(number, 4) + 0.0:.4f}" for number in numbers]
    readable = len(set(short)) == len(set(numbers)) and max(map(len, short)) < 16
    return short if readable else list(map(repr, numbers))


def _number(score: float) -> float | str:
    """JSON has no infinity."""
    return score if isfinite(score) else str(score)
