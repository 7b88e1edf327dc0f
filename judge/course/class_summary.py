"""A class at a glance. `judge grade`, its report and the site all show this one summary."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import NamedTuple

from judge.checking.mistakes import MISTAKES
from judge.course.grades import Grade, Results, Score
from judge.messages import Message
from judge.verdicts import Verdict
from judge.verdicts.fault_text import VERDICT_NAMES


@dataclass(frozen=True)
class Trouble:
    """What stops a student."""

    title: Message
    advice: Message | None = None


class SummaryRow(NamedTuple):
    """Light enough for a server to read one for each student, in one query."""

    key: str
    name: str
    points: float | None
    """None for a student who has no grade, or has neither an attempt nor an override."""
    trouble: Trouble | None


@dataclass(frozen=True)
class ClassSummary:
    students: int
    points: list[float]
    """Of those who have a grade."""
    full_points: int
    """How many have all the points."""
    troubles: list[tuple[Trouble, list[SummaryRow]]]
    """The commonest first."""

    @property
    def mean(self) -> float | None:
        return round(fmean(self.points), 1) if self.points else None

    @property
    def median(self) -> float | None:
        return median(self.points) if self.points else None


def summarise(rows: Iterable[SummaryRow], max_points: float) -> ClassSummary:
    rows = list(rows)
    points = [row.points for row in rows if row.points is not None]
    by_title: dict[Message, tuple[Trouble, list[SummaryRow]]] = {}
    for row in rows:
        if row.trouble:
            by_title.setdefault(row.trouble.title, (row.trouble, []))[1].append(row)
    titles = sorted(by_title, key=lambda title: (-len(by_title[title][1]), repr(title)))
    full = sum(each >= max_points for each in points)
    return ClassSummary(len(rows), points, full, [by_title[title] for title in titles])


def summary_of(results: Results) -> ClassSummary:
    rows = (
        SummaryRow(g.key, g.student, g.points if g.attempt or g.override else None, trouble_of(g))
        for g in results.grades
    )
    return summarise(rows, results.max_points)


def trouble_of(grade: Grade) -> Trouble | None:
    if not grade.attempt or grade.verdict in (Verdict.OK, Verdict.IE):
        return None
    score = grade.first_fault
    if score is None:
        return Trouble(Message("results.no_code"))
    trouble = _trouble_in(score)
    if len({each.test.function for each in grade.scores}) == 1:
        return trouble
    title = Message("results.in_function", trouble=trouble.title, function=score.test.function)
    return replace(trouble, title=title)


def _trouble_in(score: Score) -> Trouble:
    outcome = score.outcome
    verdict = VERDICT_NAMES[outcome.verdict or Verdict.CE]
    message = outcome.fault.message if outcome.fault else verdict
    if mistake := MISTAKES.get(outcome.mistake or ""):
        return Trouble(mistake.title, mistake.hint)
    if outcome.precision is not None:
        return Trouble(Message("results.misses_precision", test=score.test.name))
    if outcome.is_not_written:
        return Trouble(Message("results.not_written"))
    if raised := message.find("worker.raised"):
        return Trouble(Message("results.raises", verdict=verdict, error=raised.args.get("type")))
    return Trouble(verdict)
