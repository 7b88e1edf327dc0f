"""A grade as Gradescope's `results.json`. The student reads it, so no hidden detail is in it."""

from dataclasses import dataclass
from typing import Any

from judge.course.assignment import Assignment
from judge.course.grades import Grade, Score
from judge.course.report.feedback import NOT_GRADED, for_student, overview, section
from judge.support.terminal import plain
from judge.verdicts import Verdict

# The default format would render a student's text as HTML. Standard output is for the teacher.
_DISPLAY = {"output_format": "text", "stdout_visibility": "hidden"}


@dataclass(frozen=True)
class Settings:
    hidden_visibility: str
    allow_unconfined: bool


def graded(assignment: Assignment, grade: Grade, settings: Settings) -> dict[str, Any]:
    if grade.points is None:
        return not_graded()
    shown = for_student(grade)
    # The first line has the total, which gives away the hidden tests' points.
    remarks = overview(shown).partition("\n")[2]
    results = {
        "score": shown.points,
        "output": plain(remarks),
        **_DISPLAY,
        "tests": [_test(number, score, settings) for number, score in enumerate(shown.scores, 1)],
        "extra_data": {"verdict": grade.verdict.value},
    }
    for score in shown.scores:
        if score.test.name == assignment.leaderboard:
            results["leaderboard"] = [{"name": "Precision", "value": score.outcome.precision or 0}]
    return results


def not_graded() -> dict[str, Any]:
    """Gradescope needs a score, so this says that the 0 is none."""
    return {
        "score": 0,
        "output": f"{NOT_GRADED} The 0 is not a mark: the autograder must be run again.",
        **_DISPLAY,
        "extra_data": {"verdict": Verdict.IE.value},
    }


def _test(number: int, score: Score, settings: Settings) -> dict[str, Any]:
    passed = score.outcome.verdict == Verdict.OK and not score.waits_for
    return {
        "number": str(number),
        "name": score.test.name,
        "name_format": "text",
        "score": score.points,
        "max_score": score.test.max_points,
        "status": "passed" if passed else "failed",
        "output": plain(section(score)),
        "output_format": "text",
        "visibility": settings.hidden_visibility if score.test.hidden else "visible",
    }
