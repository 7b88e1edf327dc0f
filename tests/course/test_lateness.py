"""Due times, penalties, and which attempt counts."""

import random
import re
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from judge.course.assignment import read_assignment
from judge.course.grades import Outcome, Override
from judge.course.grading.late_days import with_late_days
from judge.course.grading.scoring import JudgedAttempt, counting_attempt, extension_of, make_grade
from judge.course.handins import Handin, Student
from judge.course.handins.sent_attempts import SentAttempt
from judge.course.report.feedback import feedback_text
from judge.messages import Message
from judge.verdicts import Verdict
from tests.course.kit import CHECK, HIDDEN, RUN, assignment

STUDENT = Student(key="s", name="s")
# New York's clocks go forward in the night after this.
DUE = 'due = "2027-03-13 23:59"\ntimezone = "America/New_York"\n'
LATE = "late = { percent_per_day = 10, days = 3 }\n"
OK, WA, IE = Outcome(Verdict.OK), Outcome(Verdict.WA), Outcome(Verdict.IE)
PARTIAL = Outcome(Verdict.WA, mistake="reversed_sign", only_mistake=True)


def utc(text):
    return datetime.fromisoformat(f"2027-03-{text}").replace(tzinfo=timezone.utc)


ON_TIME, ONE_DAY, TOO_LATE = utc("13 12:00"), utc("14 12:00"), utc("20 12:00")


def attempt(outcome=OK, time=None, **more):
    return JudgedAttempt(outcomes={"Formula": outcome}, time=time, file="a.py", **more)


@pytest.fixture
def read(tmp_path):
    return lambda top, tests=CHECK: read_assignment(assignment(tmp_path, tests, top))


@pytest.mark.parametrize(
    ("time", "points"),
    [
        ("14 04:59:59", 8),
        ("14 05:00:00", 7.2),
        ("15 03:59:59", 7.2),
        ("15 04:00:00", 6.4),  # Midnight on the wall clock, after a day of 23 hours.
        ("17 03:59:59", 5.6),
        ("17 04:00:00", 0),
    ],
)
def test_each_day_that_has_begun_is_charged(read, time, points):
    assert make_grade(read(DUE + LATE), STUDENT, [attempt(time=utc(time))]).points == points


def test_feedback_has_the_marks_before_and_after_and_the_offset(read):
    text = feedback_text("", make_grade(read(DUE + LATE), STUDENT, [attempt(time=ONE_DAY)]))
    assert "2027-03-14 08:00 (UTC-04:00)" in text
    assert re.search(r"\b1 .* 10%.* 8 .* 7\.2", text)


@pytest.mark.parametrize(("top", "points"), [("", 8), (DUE, 0), (LATE, None), (DUE + LATE, None)])
def test_a_download_that_says_only_late(read, top, points):
    grade = make_grade(read(top), STUDENT, [attempt(late=True)])
    assert (grade.points, grade.late) == (points, True)
    assert grade.why_no_points == (Message("results.late_by_unknown") if points is None else None)


@pytest.mark.parametrize("own_due", [None, datetime(2027, 3, 19, 12)])
@pytest.mark.parametrize(("days", "points"), [(0, 8), (1, 7.2), (3, 5.6), (4, 0)])
def test_late_days_count_from_the_students_own_due_time(read, own_due, days, points):
    homework, student = read(DUE + LATE), replace(STUDENT, due=own_due)
    handin = Handin((student,), (SentAttempt((), (), late=True, late_name="a"),))
    (sent,) = with_late_days(homework, handin, {"a": days}).attempts
    dated, extension = (
        attempt(late=sent.late, late_by=sent.late_by),
        extension_of(homework, [student]),
    )
    assert make_grade(homework, student, [dated], extension).points == points


def test_a_group_has_its_longest_extension(read):
    homework = read(DUE + LATE)
    members = [replace(STUDENT, due=datetime(2027, 3, day, 12)) for day in (19, 15)] + [STUDENT]
    extension = extension_of(homework, members)
    assert homework.deadline.closes_at(extension) == utc("22 16:00")
    ways = attempt(time=TOO_LATE), attempt(late=True, late_by=timedelta(days=6)), attempt(late=True)
    points = [make_grade(homework, STUDENT, [each], extension).points for each in ways]
    assert points == [7.2, 7.2, None]


@pytest.mark.parametrize(
    ("top", "attempts", "place"),
    [
        ("", [(OK, ON_TIME), (WA, ONE_DAY)], 1),
        ("", [(WA, ON_TIME), (OK, TOO_LATE)], 0),
        ("counts = 'best'", [(OK, ON_TIME), (OK, ONE_DAY)], 0),
        ("counts = 'best'", [(PARTIAL, ON_TIME), (OK, ONE_DAY), (WA, ONE_DAY)], 1),
        ("counts = 'best'", [(OK, ON_TIME), (OK, ON_TIME)], 1),
        ("counts = 'best'", [(PARTIAL, ON_TIME), (IE, ON_TIME)], 1),
        ("attempts = 2", [(WA, ON_TIME), (WA, ON_TIME), (OK, ON_TIME)], 1),
        ("attempts = 2", [(WA, ON_TIME), (IE, ON_TIME), (OK, ON_TIME)], 2),
    ],
)
def test_which_attempt_counts(read, top, attempts, place):
    assert counting_attempt(read(DUE + LATE + top), [attempt(*each) for each in attempts]) == place


def test_hidden_tests_have_no_say_in_which_attempt_counts(read):
    homework = read("counts = 'best'", CHECK + HIDDEN)
    attempts = [JudgedAttempt(outcomes={"Formula": OK, "Unseen": each}) for each in (OK, WA)]
    assert make_grade(homework, STUDENT, attempts).points == 8


def test_judging_only_the_attempts_that_could_win_finds_the_best(read):
    homework, generator = read(DUE + LATE + "counts = 'best'"), random.Random(14)
    for _ in range(200):
        hours = sorted(generator.uniform(-50, 100) for _ in range(generator.randint(1, 6)))
        real = [
            attempt(generator.choice([OK, WA, PARTIAL]), ON_TIME + timedelta(hours=h))
            for h in hours
        ]
        known = [JudgedAttempt(time=each.time) for each in real]
        while not known[place := counting_attempt(homework, known)].outcomes:
            known[place] = real[place]
        best = max(make_grade(homework, STUDENT, [each]).points for each in real)
        assert make_grade(homework, STUDENT, known).points == best
        assert place == counting_attempt(homework, real)


def test_an_extension_never_makes_a_time_earlier(read):
    homework, early = read(DUE + LATE), utc("10 12:00")
    assert extension_of(homework, [replace(STUDENT, due=early)]) is None
    assert homework.deadline.closes_at(early) == homework.deadline.closes_at()
    assert make_grade(homework, STUDENT, [attempt(time=ON_TIME)], early).points == 8


def test_among_equal_points_in_a_contest_the_best_public_score_counts(read):
    contest = read('counts = "best"\nleaderboard = "Run"', RUN)
    sent = [JudgedAttempt(outcomes={"Run": Outcome(Verdict.OK, p)}) for p in (80.19, 74.61)]
    assert counting_attempt(contest, sent) == 0
    assert counting_attempt(contest, sent[::-1]) == 1
    assert counting_attempt(contest, [JudgedAttempt(), *sent]) == 0  # It has yet to be run.


def test_a_teacher_is_told_of_an_override_above_the_total(read):
    grades = [
        make_grade(read(""), STUDENT, [attempt()], override=Override(n, "x", relative=True))
        for n in (0, 1)
    ]
    assert [[flag.id for flag in each.flags] for each in grades] == [[], ["overrides.above_total"]]
