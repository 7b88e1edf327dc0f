"""Where each team stands, by the rules of `judge.course`, and the stored summary of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from judge.course.assignment import Assignment
from judge.course.grades import Grade
from judge.course.grading.changes import why_changed
from judge.course.grading.scoring import counting_attempt, extension_of, make_grade
from judge.course.report.feedback import for_student
from judge.course.report.summary import trouble_of
from judge.support.terminal import printable
from judge.verdicts import Verdict
from judge.web import doorbell, queue
from judge.web.assignments import Served, publish, served
from judge.web.models import Alert, Attempt, Change, Homework, Mark, Person, Task
from judge.web.queue import Priority


def lock(homework: int) -> Homework:
    """Whatever changes an assignment's attempts or marks takes this first, in a transaction."""
    return Homework.objects.select_for_update(no_key=True).get(pk=homework)


@dataclass
class Team:
    """One student, or one group, in one assignment."""

    homework: Homework
    assignment: Assignment
    key: str

    @cached_property
    def marks(self) -> list[Mark]:
        rows = Mark.objects.filter(homework=self.homework, person__team=self.key)
        return list(rows.select_related("person").defer("grade").order_by("person"))

    @cached_property
    def attempts(self) -> list[Attempt]:
        """From the oldest."""
        rows = Attempt.objects.filter(homework=self.homework, author__team=self.key)
        return list(rows.defer("known", "keys").order_by("pk"))

    @property
    def judged(self) -> list[Attempt]:
        return [each for each in self.attempts if each.is_done and each not in self.replaced]

    @cached_property
    def replaced(self) -> list[Attempt]:
        """Refunded attempts whose place within the limit has gone to a later one."""
        beyond = len(self.attempts) - (self.assignment.attempts or len(self.attempts))
        return [attempt for attempt in self.attempts if attempt.is_refunded][: max(0, beyond)]

    @property
    def waiting(self) -> int:
        return sum(not attempt.is_done for attempt in self.attempts)

    @property
    def attempts_left(self) -> int | None:
        """None if there is no limit."""
        used = sum(not attempt.is_refunded for attempt in self.attempts)
        return self.assignment.attempts and max(0, self.assignment.attempts - used)

    @property
    def extension(self) -> datetime | None:
        return extension_of(self.assignment, [mark.student for mark in self.marks])

    @property
    def closes_at(self) -> datetime | None:
        return self.assignment.deadline.closes_at(self.extension)

    def is_open(self, now: datetime | None = None) -> bool:
        deadline = self.assignment.deadline
        days_late = deadline.days_late(now or timezone.now(), self.extension)
        return not self.homework.is_closed and deadline.accepts(days_late)

    @property
    def is_late(self) -> bool:
        """Whether work would be accepted now, but as late."""
        days = self.assignment.deadline.days_late(timezone.now(), self.extension)
        return bool(days and self.closes_at and self.is_open())

    @cached_property
    def counting(self) -> Attempt | None:
        results = [attempt.result for attempt in self.judged]
        if not results:
            return None
        return self.judged[counting_attempt(self.assignment, results, self.extension)]

    @property
    def has_hidden(self) -> bool:
        return any(test.hidden for test in self.assignment.tests)

    @property
    def sees_hidden(self) -> bool:
        """The one gate between hidden results and students."""
        return not self.has_hidden or (self.homework.is_released and not self.is_open())

    def grade(self, mark: Mark) -> Grade:
        """For staff."""
        results = [attempt.result for attempt in self.judged]
        student = mark.person.student
        return make_grade(self.assignment, student, results, self.extension, mark.override)

    def grade_for_student(self, mark: Mark) -> Grade:
        """An override waits for the release too, since it is out of the whole total."""
        if self.sees_hidden:
            return for_student(self.grade(mark))
        results = [attempt.result for attempt in self.judged]
        visible = self.assignment.visible
        return for_student(make_grade(visible, mark.person.student, results, self.extension))

    def grade_of(self, attempt: Attempt, reader: Person) -> Grade:
        """What one attempt earns by itself, as far as this reader may know."""
        may_see_hidden = self.has_hidden and (reader.is_staff or self.sees_hidden)
        has_hidden = may_see_hidden and attempt == self.counting
        assignment = self.assignment if has_hidden else self.assignment.visible
        student = self.mark_of(attempt.author_id).student
        grade = make_grade(assignment, student, [attempt.result], self.extension)
        return grade if reader.is_staff else for_student(grade)

    def mark_of(self, person: int) -> Mark:
        return next(mark for mark in self.marks if mark.person_id == person)


def leading_verdict(grade: Grade) -> Verdict:
    """That of the test to mend first. A run's failure often only follows from its check's."""
    fault = grade.first_fault
    return (fault and fault.outcome.verdict) or grade.verdict


def team_of(homework: Homework, person: Person) -> Team:
    return Team(homework, served(homework).assignment, person.team)


def refresh(homework: Homework, assignment: Assignment, key: str) -> None:
    """Work out a team's marks again, and queue its hidden tests if their time has come."""
    team = Team(homework, assignment, key)
    is_open = team.is_open()
    tasks = Task.objects.filter(attempt__in=team.attempts)
    waiting = set(tasks.values_list("priority", "attempt"))
    is_busy = any(priority != Priority.HIDDEN for priority, _ in waiting)
    counting = team.counting
    lacks_hidden = counting is not None and any(
        test.hidden and test.name not in counting.result.outcomes for test in assignment.tests
    )
    can_start = not (is_open or is_busy or (counting and counting.is_refunded))
    needs_hidden = counting if lacks_hidden and can_start else None
    if needs_hidden is None or (Priority.HIDDEN, needs_hidden.pk) not in waiting:
        if waiting:
            tasks.filter(priority=Priority.HIDDEN).delete()
        if needs_hidden:
            queue.add(needs_hidden, [("", Priority.HIDDEN)], key)

    for mark in team.marks:
        mark.stale_at = team.closes_at if is_open and lacks_hidden else None
        mark.is_final = not (is_busy or lacks_hidden)
        _summarise(mark, team, is_settled=not (is_busy or needs_hidden))
        mark.save()
    if assignment.leaderboard:
        Homework.objects.filter(pk=homework.pk).update(revision=F("revision") + 1)


def _summarise(mark: Mark, team: Team, is_settled: bool) -> None:
    grade = team.grade(mark)
    is_graded = bool(team.judged or mark.override)
    mark.grade, mark.counting = grade if is_graded else None, team.counting
    mark.points = grade.points if is_graded else None
    mark.verdict = leading_verdict(grade).value if team.judged else ""
    has_trouble = team.judged and grade.verdict not in (Verdict.OK, Verdict.IE)
    mark.trouble = printable(trouble_of(grade)[0]) if has_trouble else ""
    mark.attempts = len(team.attempts)
    mark.last_at = team.attempts[-1].received_at if team.attempts else None
    if mark.grade_before and is_settled:
        before, mark.grade_before = mark.grade_before, None
        if before.points != grade.points:
            why = why_changed(before, grade, team.homework.rejudged_for)
            mark.change = Change(before.points, grade.points, why)


def refresh_stale(homework: Homework, most: int) -> None:
    stale = Mark.objects.filter(homework=homework, stale_at__lte=timezone.now())
    for key in set(stale.values_list("person__team", flat=True)[:most]):
        with transaction.atomic():
            locked = lock(homework.pk)
            refresh(locked, served(locked).assignment, key)


def make_stale(marks: QuerySet[Mark]) -> None:
    marks.update(stale_at=timezone.now())


def add_missing_marks() -> None:
    """Everybody has a row for every assignment."""
    for homework in Homework.objects.all():
        lacking = Person.objects.exclude(mark__homework=homework).values_list("pk", flat=True)
        rows = [Mark(homework=homework, person_id=person) for person in lacking]
        Mark.objects.bulk_create(rows, ignore_conflicts=True)


@transaction.atomic
def set_closed(homework: Homework, is_closed: bool) -> None:
    lock(homework.pk)
    Homework.objects.filter(pk=homework.pk).update(is_closed=is_closed)
    make_stale(homework.mark_set.filter(counting__isnull=False))


def _rejudge(homework: Homework, changed: Sequence[str], afresh: bool) -> None:
    """Judge every attempt again, and note whose grade moves."""
    noted = {"rejudged_at": timezone.now(), "rejudged_for": list(changed)}
    Homework.objects.filter(pk=homework.pk).update(**noted)
    marks = homework.mark_set.all()
    marks.update(change=None)
    marks.filter(grade_before__isnull=True).update(grade_before=F("grade"))
    make_stale(marks.filter(attempts=0, override__isnull=False))
    judge_again(homework.attempt_set.all(), afresh)


def judge_again(attempts: QuerySet[Attempt], afresh: bool = False) -> None:
    """Unless `afresh`, an outcome that still holds is kept. The caller has the `lock`."""
    if afresh:
        attempts.update(known={})
    for model in (Task, Alert):
        model.objects.filter(attempt__in=attempts).delete()
    rows = attempts.values_list("pk", "state", "author__team")
    Task.objects.bulk_create(
        Task(attempt_id=pk, team=team, priority=Priority.REJUDGE if state == "done" else 0)
        for pk, state, team in rows
    )
    Mark.objects.filter(counting__in=attempts).update(is_final=False)
    doorbell.ring()


@transaction.atomic
def serve_anew(name: str, new: Served, afresh: bool = False, always: bool = False) -> Homework:
    """Serve the assignment as it now is, and rejudge if that can move a mark, or `always`."""
    homework, has_changed = publish(name, new)
    add_missing_marks()
    if has_changed or always:
        _rejudge(homework, ["assignment"] if has_changed else [], afresh)
    return homework
