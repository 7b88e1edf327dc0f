"""From outcomes to points. Nothing here runs a submission, so changing the points is instant."""

from dataclasses import replace

from judge.course.assignment import Assignment, RunSpec, Test
from judge.course.grades import Grade, Heading, Outcome, Score
from judge.course.grading.examine import Outcomes, examine
from judge.course.grading.plagiarism import copy_flags
from judge.course.handins import Student, Work
from judge.verdicts import Verdict

_NOT_RUN = Outcome(None)


def grade_now(assignment: Assignment, student: Student, work: Work) -> Grade:
    """Run every test afresh, in this process."""
    outcomes = examine(assignment, work.submission, {}) if work.submission else {}
    return make_grade(assignment, student, work, outcomes)


def make_grade(assignment: Assignment, student: Student, work: Work, outcomes: Outcomes) -> Grade:
    scores = score_all(assignment, outcomes)
    verdicts = [score.outcome.verdict for score in scores if score.outcome.verdict]
    if work.read_failed:
        verdicts = [Verdict.IE]
    verdict = max(verdicts, key=lambda each: each.precedence, default=Verdict.CE)
    if verdict == Verdict.IE:
        scores = tuple(s if s.outcome.verdict else replace(s, points=None) for s in scores)
    submission = work.submission
    return Grade(
        key=student.key,
        student=student.name,
        platform_id=student.platform_id,
        verdict=verdict,
        scores=scores,
        file=work.file,
        sha256=submission.sha256 if submission else None,
        late=work.late,
        problem=work.reason,
        notes=work.notes,
        flags=copy_flags(submission, assignment.files.get("solution")) if submission else (),
    )


def score_all(assignment: Assignment, outcomes: Outcomes) -> tuple[Score, ...]:
    judged = {test.name: _judged(test, outcomes.get(test.name)) for test in assignment.tests}
    scores = []
    for test in assignment.tests:
        outcome = judged[test.name]
        waits_for = tuple(name for name in test.needs if judged[name].verdict != Verdict.OK)
        scores.append(Score(heading(test), _points(test, outcome, waits_for), outcome, waits_for))
    return tuple(scores)


def heading(test: Test) -> Heading:
    is_run = isinstance(test.spec, RunSpec)
    return Heading(test.name, test.points, test.hidden, is_run, test.shows_precision)


def _points(test: Test, outcome: Outcome, waits_for: tuple[str, ...]) -> float | None:
    if outcome.verdict == Verdict.IE:
        return None
    if waits_for:
        return 0
    return (
        test.points if outcome.verdict == Verdict.OK else test.partial.get(outcome.mistake or "", 0)
    )


def _judged(test: Test, outcome: Outcome | None) -> Outcome:
    """A run that falls short of the precision asked for is a wrong answer."""
    if outcome is None or outcome.precision is None:
        return outcome or _NOT_RUN
    exact, least = test.exact_precision, test.min_precision
    if exact is not None and f"{outcome.precision:.2f}" != f"{exact:.2f}":
        wanted = f"exactly {exact:.2f}"
    elif least is not None and outcome.precision < least:
        wanted = f"at least {least:g}"
    else:
        return outcome
    summary = f"the precision is {outcome.precision:.2f}, and must be {wanted}."
    details = f"{outcome.details}\nWA (wrong answer): {summary}"
    return replace(outcome, verdict=Verdict.WA, summary=summary, details=details)
