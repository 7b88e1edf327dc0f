"""From outcomes to a grade. Nothing here runs a submission, so changing the points is instant."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone

from judge.course.assignment import Assignment, Deadline, RunSpec, Test
from judge.course.assignment.deadline import DAY
from judge.course.grades import NOT_RUN, Grade, Heading, Outcome, Override, Score, less_percent
from judge.course.grading.attempt_limit import AttemptLimit
from judge.course.students import Student
from judge.messages import Message
from judge.verdicts import Fault, Verdict

Outcomes = Mapping[str, Outcome]
"""By the test's name. A test that is yet to run has none."""


@dataclass(frozen=True, kw_only=True)
class JudgedAttempt:
    """One hand-in, with the outcomes that it has so far."""

    outcomes: Outcomes = field(default_factory=dict)
    file: str | None = None
    sha256: str | None = None
    notes: tuple[Message, ...] = ()
    problem: Message | None = None
    """Why there was nothing to run."""
    read_failed: bool = False
    """The problem is the teacher's disk or download, so it must not become a 0."""
    time: datetime | None = None
    late: bool = False
    """By the platform's word, which matters only where it gives no time."""
    late_by: timedelta | None = None


def make_grade(
    assignment: Assignment,
    student: Student,
    attempts: Sequence[JudgedAttempt],
    extension: datetime | None = None,
    override: Override | None = None,
) -> Grade:
    """`attempts` go from the oldest. Pass `assignment.visible` to leave hidden tests out."""
    if attempts:
        place = counting_attempt(assignment, attempts, extension)
        attempt = attempts[place]
    else:
        nothing = {test.name: NOT_RUN for test in assignment.tests}
        problem = Message("results.nothing_submitted")
        place, attempt = -1, JudgedAttempt(outcomes=nothing, problem=problem)
    scores = score_all(assignment.tests, {} if attempt.read_failed else attempt.outcomes)
    deadline = assignment.deadline
    days = days_late(deadline, attempt, extension)
    is_undated = _lacks_late_days(deadline, attempt, extension)
    grade = Grade(
        key=student.key,
        student=student.name,
        id=student.shown_id,
        cells=student.cells,
        platform_id=student.platform_id,
        group=student.group,
        verdict=_verdict(attempt, scores),
        scores=scores,
        file=attempt.file,
        sha256=attempt.sha256,
        attempt=place + 1,
        attempts=len(attempts),
        handed_in=deadline.stamp(attempt.time) if attempt.time else "",
        late=days > 0 or is_undated,
        days_late=0 if is_undated else days,
        penalty_percent=0 if is_undated else _penalty_percent(deadline, attempt, extension),
        lacks_late_days=is_undated,
        is_disputed=student.is_disputed,
        problem=attempt.problem,
        notes=attempt.notes,
        flags=_lateness_flags(deadline, attempt, extension),
    )
    return with_override(grade, override)


def with_override(grade: Grade, override: Override | None) -> Grade:
    if override is None:
        return grade
    grade = replace(grade, override=override)
    if (grade.points or 0) > grade.max_points:
        return replace(grade, flags=(*grade.flags, Message("overrides.above_total")))
    return grade


def counting_attempt(
    assignment: Assignment, attempts: Sequence[JudgedAttempt], extension: datetime | None = None
) -> int:
    """The place of the one that counts. An attempt is taken to pass what it has yet to run."""
    deadline = assignment.deadline

    def merit(place: int) -> tuple[float, ...]:
        attempt = attempts[place]
        is_accepted = _is_accepted(deadline, attempt, extension)
        if assignment.counts == "last":
            return is_accepted, place
        is_empty = attempt.problem and not attempt.read_failed
        points, passed = (
            (0, 0) if is_empty else best_case(assignment.visible.tests, attempt.outcomes)
        )
        penalty = _penalty_percent(deadline, attempt, extension)
        public = 0 if is_empty else _public_score(assignment, attempt.outcomes)
        earned = less_percent(points, penalty)
        return is_accepted, earned, public, passed, -penalty, place

    return max(range(attempt_limit(assignment, attempts).allowed), key=merit)


def _public_score(assignment: Assignment, outcomes: Outcomes) -> float:
    """The sum of a contest's visible precisions. A run that is still open may be the best."""
    if not assignment.leaderboard:
        return 0
    scores = score_all(assignment.visible.tests, outcomes)
    ranked = [score for score in scores if score.test.name in assignment.leaderboard]
    if any(score.points is None for score in ranked):
        return math.inf
    # A server runs ahead of a check that may fail. What it finds so must not count.
    return round(sum(s.outcome.precision or 0 for s in ranked if not s.waits_for), 6)


def attempt_limit(assignment: Assignment, attempts: Sequence[JudgedAttempt]) -> AttemptLimit:
    def is_free(attempt: JudgedAttempt) -> bool:
        outcomes = [attempt.outcomes.get(test.name, NOT_RUN) for test in assignment.visible.tests]
        return attempt.read_failed or any(each.verdict == Verdict.IE for each in outcomes)

    return AttemptLimit(assignment.attempts, [is_free(attempt) for attempt in attempts])


def extension_of(assignment: Assignment, members: Sequence[Student]) -> datetime | None:
    """A group has the longest of its members' extensions. An earlier time is no extension."""
    deadline = assignment.deadline
    times = [
        deadline.local(each.due) for each in members if each.due and deadline.extends(each.due)
    ]
    return max(times, key=datetime.timestamp, default=None)


def days_late(deadline: Deadline, attempt: JudgedAttempt, extension: datetime | None) -> int:
    """Where the download does not say, the fewest that it can be."""
    if handed_in := _time_of(deadline, attempt, extension):
        return deadline.days_late(handed_in, extension)
    if extension or not attempt.late:
        return 0
    return math.ceil(attempt.late_by / DAY) if attempt.late_by else 1


def best_case(tests: Sequence[Test], outcomes: Outcomes) -> tuple[float, int]:
    """The points and passes if every test that is still open were to pass."""
    settled = {
        name: each for name, each in outcomes.items() if each.verdict not in (Verdict.IE, None)
    }
    scores = score_all(tests, {test.name: Outcome(Verdict.OK) for test in tests} | settled)
    return round(sum(s.points or 0 for s in scores), 6), sum(score.passed for score in scores)


def score_all(tests: Sequence[Test], outcomes: Outcomes) -> tuple[Score, ...]:
    """A need for a test that is not among `tests` is left aside."""
    judged = {t.name: _held_to_precision(t, outcomes.get(t.name, NOT_RUN)) for t in tests}
    still_open = {n for n in judged if n not in outcomes or judged[n].verdict == Verdict.IE}
    still_open |= {name for name, outcome in judged.items() if outcome.is_undecided}
    scores = []
    for test in tests:
        outcome = judged[test.name]
        waits_for = [n for n in test.needs if n in judged and judged[n].verdict != Verdict.OK]
        points: float | None = _points(test, outcome)
        may_earn = points or outcome.verdict is None
        if not still_open.issuperset(waits_for):  # It needs a test that has failed.
            points = 0
        elif test.name in still_open or (waits_for and may_earn):
            points = None
        scores.append(Score(heading(test), points, outcome, tuple(waits_for)))
    return tuple(scores)


def heading(test: Test) -> Heading:
    is_run = isinstance(test.spec, RunSpec)
    function = test.function.names()[0]
    return Heading(test.name, test.points, test.hidden, is_run, test.shows_precision, function)


def _points(test: Test, outcome: Outcome) -> float:
    if outcome.verdict == Verdict.OK:
        return test.points
    return test.partial.get(outcome.mistake or "", 0) if outcome.only_mistake else 0


def _held_to_precision(test: Test, outcome: Outcome) -> Outcome:
    """A run that falls short of the precision asked for is a wrong answer."""
    if outcome.precision is None:
        return outcome
    exact, least = test.exact_precision, test.min_precision
    if exact is not None and f"{outcome.precision:.2f}" != f"{exact:.2f}":
        why = Message("results.precision_not_exact", precision=outcome.precision, wanted=exact)
    elif least is not None and outcome.precision < least:
        why = Message("results.precision_too_low", precision=outcome.precision, wanted=least)
    else:
        return outcome
    return replace(outcome, verdict=Verdict.WA, fault=Fault(Verdict.WA, why))


def _verdict(attempt: JudgedAttempt, scores: Sequence[Score]) -> Verdict:
    if attempt.problem:
        return Verdict.IE if attempt.read_failed else Verdict.CE
    verdicts = [score.outcome.verdict for score in scores if score.outcome.verdict]
    return max(verdicts, key=lambda verdict: verdict.precedence, default=Verdict.OK)


def _time_of(
    deadline: Deadline, attempt: JudgedAttempt, extension: datetime | None
) -> datetime | None:
    """When it was handed in, if that is known and there is a due time to hold it to."""
    if attempt.time:
        return attempt.time if deadline.due_for(extension) else None
    if deadline.due and attempt.late_by:  # It is time that has passed, whatever the clocks did.
        return deadline.due.astimezone(timezone.utc) + attempt.late_by
    return None


def _is_accepted(deadline: Deadline, attempt: JudgedAttempt, extension: datetime | None) -> bool:
    if deadline.late_until and attempt.time:
        return attempt.time <= deadline.late_until
    return deadline.accepts(days_late(deadline, attempt, extension))


def _penalty_percent(
    deadline: Deadline, attempt: JudgedAttempt, extension: datetime | None
) -> float:
    if not _is_accepted(deadline, attempt, extension):
        return 100
    return deadline.penalty_percent(days_late(deadline, attempt, extension))


def _lacks_late_days(
    deadline: Deadline, attempt: JudgedAttempt, extension: datetime | None
) -> bool:
    if not attempt.late or attempt.time or attempt.late_by:
        return False
    return bool(deadline.due if extension else deadline.days)


def _lateness_flags(
    deadline: Deadline, attempt: JudgedAttempt, extension: datetime | None
) -> tuple[Message, ...]:
    if not _is_accepted(deadline, attempt, extension):
        return (Message("results.too_late"),)
    if attempt.late and extension and deadline.days is not None and not deadline.due:
        return (Message("results.late_with_extension"),)
    return ()
