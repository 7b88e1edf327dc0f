"""A grade as Gradescope's `results.json`, and the attempts read back from it.

A run is given no earlier files, and only the results of the run before. So each results file
carries the attempt that counts, in `extra_data`. It holds no more than the student may read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import fmean
from typing import Any

import msgspec

from judge.course.assignment import Assignment
from judge.course.earlier_outcomes import upgraded
from judge.course.grades import Grade, Outcome, Score
from judge.course.gradescope.metadata import Previous
from judge.course.grading.scoring import JudgedAttempt, extension_of, make_grade
from judge.course.report.feedback import NOT_GRADED, for_student, grade_text, overview, section
from judge.course.students import Student
from judge.language.translation import _
from judge.messages import Message
from judge.support.records import as_plain, from_plain
from judge.support.terminal import plain
from judge.verdicts import Verdict

UNKNOWN = Message("gradescope.results_unknown")
_FAILED = {"verdict": Verdict.IE.value}
"""The `extra_data` with which 0.2.0 gave a 0 for its own fault."""


@dataclass(frozen=True)
class Settings:
    hidden_visibility: str
    allow_unconfined: bool
    minutes: float


@dataclass(frozen=True)
class _Carried:
    times: list[datetime | None]
    """Of every attempt so far, leaving out those that the judge failed to grade."""
    place: int
    attempt: JudgedAttempt
    """The one that counts. Its outcomes are with the tests, and as hidden as those are."""


@dataclass(frozen=True)
class AutograderResults:
    assignment: Assignment
    settings: Settings
    members: Sequence[Student]

    @property
    def extension(self) -> datetime | None:
        return extension_of(self.assignment, self.members)

    def grade(self, attempts: Sequence[JudgedAttempt], hidden: bool = True) -> Grade:
        assignment = self.assignment if hidden else self.assignment.visible
        return make_grade(assignment, self.members[0], attempts, self.extension)

    def results(self, attempts: Sequence[JudgedAttempt], remark: str = "") -> dict[str, Any]:
        """Those of the attempt that counts, which need not be the last."""
        grade = self.grade(attempts)
        times, place = [attempt.time for attempt in attempts], grade.attempt - 1
        carried = _Carried(times, place, replace(attempts[place], outcomes={}))
        shown = self._shown(grade, attempts[place])
        return {
            "score": grade.points,
            "output": plain("\n\n".join(filter(None, [self._overview(attempts), remark]))),
            "output_format": "text",  # The default would render a student's text as HTML.
            "stdout_visibility": "hidden",
            "tests": [
                {"number": str(number), **_test(score, whole.outcome, self.settings)}
                for number, (score, whole) in enumerate(zip(shown, grade.scores, strict=True), 1)
            ],
            **_leaderboard(self.assignment, shown),
            "extra_data": {"verdict": grade.verdict.value, "carried": as_plain(carried)},
        }

    def failure(self, earlier: Sequence[JudgedAttempt]) -> dict[str, Any] | None:
        """The judge's own fault costs no attempt, and takes away no grade.

        Results must have a score, so there are none if no earlier grade is known. Gradescope then
        records that the autograder failed.
        """
        if not earlier or self.grade(earlier).problem == UNKNOWN:
            return None
        remark = _("That grade is for an earlier attempt. This is the result of the new attempt:")
        results = self.results(earlier, f"{remark}\n{NOT_GRADED}")
        results["extra_data"]["verdict"] = Verdict.IE.value
        return results

    def passed_over(self, attempt: JudgedAttempt) -> str:
        """The feedback on an attempt that does not count."""
        grade = for_student(self.grade([attempt], hidden=False))
        return _("This attempt does not count.") + "\n" + self._of_visible_tests(grade_text(grade))

    def _shown(self, grade: Grade, attempt: JudgedAttempt) -> list[Score]:
        """A visible test that needs a hidden one stays undecided, or it would give that away."""
        scores = for_student(grade).scores
        if self.settings.hidden_visibility == "visible":
            return list(scores)
        hidden = {score.test.name for score in scores if score.test.hidden}
        visible = {name: each for name, each in attempt.outcomes.items() if name not in hidden}
        so_far = for_student(self.grade([replace(attempt, outcomes=visible)])).scores
        return [s if s.test.hidden else other for s, other in zip(scores, so_far, strict=True)]

    def _overview(self, attempts: Sequence[JudgedAttempt]) -> str:
        """A total would give away the hidden tests' points."""
        if self.settings.hidden_visibility == "visible":
            return overview(for_student(self.grade(attempts)))
        return self._of_visible_tests(overview(for_student(self.grade(attempts, hidden=False))))

    def _of_visible_tests(self, text: str) -> str:
        if not self.assignment.has_hidden_tests:
            return text
        return _("These points are for the visible tests only.") + "\n" + text


def earlier_attempts(assignment: Assignment, earlier: Sequence[Previous]) -> list[JudgedAttempt]:
    """Of all but the one that counted last, only the time is known."""
    attempts: list[JudgedAttempt] = []
    for previous in earlier:
        results = previous.results if isinstance(previous.results, dict) else {}
        if carried := _carried_attempts(assignment, results):
            attempts = carried
        elif not previous.autograder_error and results.get("extra_data") != _FAILED:
            attempts.append(JudgedAttempt(problem=UNKNOWN, time=previous.submission_time))
    return attempts


def _carried_attempts(assignment: Assignment, results: dict[str, Any]) -> list[JudgedAttempt]:
    try:
        carried = from_plain(results["extra_data"]["carried"], _Carried)
        tests = {test["name"]: upgraded(test["extra_data"]) for test in results["tests"]}
        outcomes = from_plain(tests, dict[str, Outcome])
    except (LookupError, TypeError, ValueError, msgspec.ValidationError):
        return []  # That run failed, has yet to end, or was another autograder's.
    attempts = [JudgedAttempt(problem=UNKNOWN, time=time) for time in carried.times]
    if all(test.name in outcomes for test in assignment.tests):
        attempts[carried.place] = replace(carried.attempt, outcomes=outcomes)
    return attempts


def _leaderboard(assignment: Assignment, scores: Sequence[Score]) -> dict[str, Any]:
    ranked = [score for score in scores if score.test.name in assignment.leaderboard]
    # Where there are both kinds, the hidden runs are kept for the final standings.
    public = [score for score in ranked if not score.test.hidden] or ranked
    if not public:
        return {}
    precisions = [score.outcome.precision or 0 for score in public]
    precision = round(fmean(precisions), 2) if all(precisions) else 0
    return {"leaderboard": [{"name": "Precision", "value": precision}]}


def _test(score: Score, whole: Outcome, settings: Settings) -> dict[str, Any]:
    outcome = replace(score.outcome, folds=())
    if score.points:  # Partial credit for a hidden test is worked out again from these.
        outcome = replace(outcome, mistake=whole.mistake, only_mistake=whole.only_mistake)
    points = {
        "score": score.points,
        "max_score": score.test.max_points,
        "status": "passed" if score.passed else "failed",
    }
    return {
        "name": score.test.name,
        "name_format": "text",
        **(points if score.points is not None else {}),
        "output": plain(section(score)),
        "output_format": "text",
        "visibility": settings.hidden_visibility if score.test.hidden else "visible",
        "extra_data": as_plain(outcome),
    }
