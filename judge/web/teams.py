"""Where one student or group stands in one assignment, by the rules of `judge.course`."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from judge.course.assignment import Assignment
from judge.course.grades import Grade
from judge.course.grading.attempt_limit import AttemptLimit
from judge.course.grading.scoring import JudgedAttempt, counting_attempt, extension_of, make_grade
from judge.course.report.feedback import for_student
from judge.web.assignments import snapshot_of
from judge.web.models import Attempt, Mark, Person, ServedAssignment


@dataclass
class Team:
    """One student, or one group, in one assignment."""

    served: ServedAssignment
    assignment: Assignment
    key: str

    @classmethod
    def of(
        cls, served: ServedAssignment, key: str, marks: list[Mark], attempts: list[Attempt]
    ) -> "Team":
        """From rows that are at hand, which need not be in the database yet."""
        team = cls(served, snapshot_of(served).assignment, key)
        team.marks, team.attempts = marks, attempts
        return team

    @cached_property
    def marks(self) -> list[Mark]:
        return list(_marks(self.served).filter(team=self.key))

    @cached_property
    def attempts(self) -> list[Attempt]:
        """From the oldest."""
        return list(_attempts(self.served).filter(author__in=[m.person_id for m in self.marks]))

    @cached_property
    def judged(self) -> list[Attempt]:
        return [each for each in self._kept if each.is_done and each not in self.replaced]

    @cached_property
    def replaced(self) -> list[Attempt]:
        kept = self._kept
        return [kept[place] for place in self._limit.replaced]

    @property
    def _kept(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.is_cancelled]

    @property
    def _limit(self) -> AttemptLimit:
        return AttemptLimit(self.assignment.attempts, [each.is_refunded for each in self._kept])

    @property
    def waiting(self) -> int:
        return sum(not attempt.is_done for attempt in self.attempts)

    @property
    def attempts_left(self) -> int | None:
        """None if there is no limit."""
        return self._limit.left

    @property
    def extension(self) -> datetime | None:
        if self.assignment.deadline.due is None:  # It would set a time where there is none.
            return None
        return extension_of(self.assignment, [m.student for m in self.marks if m.extension])

    @property
    def closes_at(self) -> datetime | None:
        return self.assignment.deadline.closes_at(self.extension)

    def is_open(self, now: datetime | None = None) -> bool:
        deadline = self.assignment.deadline
        days_late = deadline.days_late(now or timezone.now(), self.extension)
        return not self.served.is_closed and deadline.accepts(days_late)

    @property
    def is_late(self) -> bool:
        """Whether work would be accepted now, but as late."""
        days = self.assignment.deadline.days_late(timezone.now(), self.extension)
        return bool(days and self.closes_at and self.is_open())

    @cached_property
    def counting(self) -> Attempt | None:
        if not self.judged:
            return None
        return self.judged[counting_attempt(self.assignment, self._results, self.extension)]

    @property
    def _results(self) -> list[JudgedAttempt]:
        return [attempt.result for attempt in self.judged]

    @property
    def sees_hidden(self) -> bool:
        """The one gate between hidden results and students."""
        return not self.assignment.has_hidden_tests or (
            self.served.is_released and not self.is_open()
        )

    def grade(self, mark: Mark) -> Grade:
        """For staff."""
        student = mark.student
        return make_grade(self.assignment, student, self._results, self.extension, mark.override)

    def points(self, mark: Mark) -> float | None:
        return self.grade(mark).points if self.has_grade(mark) else None

    def has_grade(self, mark: Mark) -> bool:
        return bool(self.judged or mark.override)

    def grade_for_student(self, mark: Mark) -> Grade:
        """An override waits for the release too, since it is out of the whole total."""
        if self.sees_hidden:
            return for_student(self.grade(mark))
        visible = self.assignment.visible
        return for_student(make_grade(visible, mark.student, self._results, self.extension))

    def grade_of(self, attempt: Attempt, reader: Person) -> Grade:
        """What one attempt earns by itself, as far as this reader may know."""
        may_see_hidden = self.assignment.has_hidden_tests and (reader.is_staff or self.sees_hidden)
        has_hidden = may_see_hidden and attempt == self.counting
        assignment = self.assignment if has_hidden else self.assignment.visible
        student = self.mark_of(attempt.author_id).student
        grade = make_grade(assignment, student, [attempt.result], self.extension)
        return grade if reader.is_staff else for_student(grade)

    def mark_of(self, person: int) -> Mark:
        return next(mark for mark in self.marks if mark.person_id == person)


def team_of(served: ServedAssignment, person: Person) -> Team:
    return Team(served, snapshot_of(served).assignment, team_key_of(served.pk, person.pk))


def team_key_of(served: int, person: int) -> str:
    return Mark.objects.values_list("team", flat=True).get(served=served, person=person)


def load_teams(
    served: ServedAssignment,
    keys: Collection[str] | None,
    with_attempts: bool = True,
    with_grades: bool = False,
) -> list[Team]:
    """In two queries, however many they are. None is all of them."""
    rows = _marks(served) if keys is None else _marks(served).filter(team__in=keys)
    marks, attempts = defaultdict(list), defaultdict(list)
    for mark in rows.defer(None) if with_grades else rows:
        marks[mark.team].append(mark)
    authors = {mark.person_id: key for key, members in marks.items() for mark in members}
    for attempt in _attempts(served).filter(author__in=authors) if with_attempts else ():
        attempts[authors[attempt.author_id]].append(attempt)
    return [Team.of(served, key, members, attempts[key]) for key, members in marks.items()]


def _marks(served: ServedAssignment) -> QuerySet[Mark]:
    rows = Mark.objects.filter(served=served).select_related("person")
    return rows.defer("grade", "grade_before").order_by("person")


def _attempts(served: ServedAssignment) -> QuerySet[Attempt]:
    return Attempt.objects.filter(served=served).defer("known", "keys").order_by("pk")
