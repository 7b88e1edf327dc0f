"""What the site knows of course platforms. `judge.web.lti` has the code that uses it."""

from dataclasses import dataclass
from datetime import datetime

from django.db import models
from django.utils import timezone

from judge.messages import Message
from judge.web.models.assignments import ServedAssignment
from judge.web.models.course import Person, counted
from judge.web.models.fields import optional_record

TO_STUDENTS = counted("member__person__")
"""The scores of staff and of the withdrawn are never sent."""


class LtiPlatform(models.Model):
    """One registration of the judge. Every hosted Canvas has the same issuer."""

    issuer = models.TextField()
    client_id = models.TextField()
    login_url = models.TextField()
    token_url = models.TextField()
    keys_url = models.TextField()
    addresses = models.TextField()
    """Where people use it, with spaces between. Its rosters and gradebooks are there."""
    token_audience = models.TextField(default="")
    """If its configuration names one."""

    failures = models.IntegerField(default=0)
    """Of sending a grade, in a row."""
    paused_until = models.DateTimeField(default=timezone.now)
    problem = optional_record(Message)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["issuer", "client_id"], name="one_lti_platform"),
        )

    def is_failing(self) -> bool:
        """Only a request clears `problem`, and none is made once no grade waits."""
        scores = LtiScore.objects.filter(TO_STUDENTS, activity__course__platform=self)
        return bool(self.problem) and scores.filter(state=LtiScore.State.WAITING).exists()


class LtiCourse(models.Model):
    """A course of the platform's, from which one of its teachers has opened the judge."""

    platform = models.ForeignKey(LtiPlatform, models.CASCADE, related_name="courses")
    deployment = models.TextField()
    context = models.TextField()
    title = models.TextField()
    is_linked = models.BooleanField(default=False)
    opened_by = models.TextField(default="")
    """Until it is linked."""
    roster_url = models.TextField(default="")
    is_restored = models.BooleanField(default=False)
    """It came from a backup, so the platform may hold grades that this database never knew."""

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["platform", "deployment", "context"], name="one_lti_course"
            ),
        )


class LtiMember(models.Model):
    course = models.ForeignKey(LtiCourse, models.CASCADE, related_name="members")
    subject = models.TextField()
    """The platform's own id for them."""
    person = models.ForeignKey(Person, models.CASCADE)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["subject", "course"], name="one_lti_member"),
        )


class LtiActivity(models.Model):
    """A column of the platform's gradebook, and the assignment that fills it."""

    course = models.ForeignKey(LtiCourse, models.CASCADE, related_name="activities")
    line_item = models.TextField()
    title = models.TextField()
    served = models.ForeignKey(ServedAssignment, models.CASCADE, related_name="lti_activities")
    is_readable = models.BooleanField(default=False)
    """The platform lets the judge read the column's cells."""
    reviewed_for = models.TextField(default="")
    """The state of the assignment when all of its scores were last reviewed."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["course", "line_item"], name="one_lti_activity"),
        )

    def has_trouble(self) -> bool:
        waits = [LtiScore.State.WAITING] if self.course.platform.problem else []
        states = [LtiScore.State.REFUSED, LtiScore.State.DIFFERS, *waits]
        return self.scores.filter(TO_STUDENTS, state__in=states).exists()


@dataclass(frozen=True)
class ShownGrade:
    """What a student may see of their grade."""

    points: float
    total: float
    submitted_at: datetime | None

    @property
    def share(self) -> float:
        return self.points / self.total


class LtiScore(models.Model):
    """The outbox. A row holds only the newest grade, so an older one can never follow it."""

    class State(models.TextChoices):
        NONE = "none"
        HELD = "held"
        WAITING = "waiting"
        SENT = "sent"
        REFUSED = "refused"
        DIFFERS = "differs"
        """The cell has a grade that the judge did not send, and only a teacher may replace it."""

    activity = models.ForeignKey(LtiActivity, models.CASCADE, related_name="scores")
    member = models.ForeignKey(LtiMember, models.CASCADE, related_name="scores")
    review_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    """When `grade` has to be worked out again."""
    grade = optional_record(ShownGrade)
    """None empties the platform's cell."""
    state = models.TextField(choices=State, default=State.NONE, db_index=True)
    reason = optional_record(Message)
    tried_at = models.DateTimeField(null=True)
    """The timestamp of the last request. None if the platform cannot have a grade of ours."""
    known_submission = models.DateTimeField(null=True)
    """The time of the attempt that the platform has last accepted."""
    own_shares = optional_record(list[float], default=list)
    """The grades of ours that the cell may hold, as shares of the total. None replaces any."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["member", "activity"], name="one_lti_score"),
        )


class LtiLaunch(models.Model):
    """A nonce that has been used."""

    is_backed_up = False

    nonce = models.TextField(unique=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    ticket = models.TextField(null=True, unique=True)
    content = models.TextField(default="")
    """These two last only until the browser has followed one redirect."""


def doubt_sent_grades() -> None:
    """After a restore, the platforms may hold later grades. Every cell is looked at again."""
    now = timezone.now()
    LtiCourse.objects.update(is_restored=True)
    LtiScore.objects.update(state=LtiScore.State.WAITING, reason=None, review_at=now, tried_at=now)
