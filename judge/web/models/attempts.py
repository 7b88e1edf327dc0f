"""What students submitted, and what came of it."""

from django.db import models

from judge.course.grades import Outcome
from judge.course.grading.scoring import JudgedAttempt
from judge.messages import Message
from judge.web.models.assignments import ServedAssignment
from judge.web.models.course import Person
from judge.web.models.fields import optional_record, record


class Attempt(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        JUDGING = "judging"
        DONE = "done"

    # With an index on this column, SQLite would find a team's rows by reading the whole class's.
    served = models.ForeignKey(ServedAssignment, models.CASCADE, db_index=False)
    author = models.ForeignKey(Person, models.CASCADE)
    number = models.IntegerField()
    received_at = models.DateTimeField()
    size_bytes = models.IntegerField()
    files_digest = models.TextField(default="")
    """Tells when the same files are sent again."""
    derived_bytes = models.IntegerField(default=0)
    """What the server keeps beside the uploads: the code as text, the outcomes and the pictures."""
    state = models.TextField(choices=State, default=State.QUEUED)
    """Of the first judging of its visible tests, so that it tells nothing of the hidden ones."""
    is_refunded = models.BooleanField(default=False)
    """The judge failed on it, so it uses up no attempt."""
    is_cancelled = models.BooleanField(default=False)
    """Staff took it out of the queue. It is done and refunded, and it never counts."""
    has_met_hidden = models.BooleanField(default=False)
    """A hidden test of it has been queued, so its code may have seen hidden labels."""
    result = record(JudgedAttempt)
    known = record(dict[str, Outcome], default=dict)
    """Every outcome by its step's key, so that nothing is run twice."""
    keys = record(dict[str, str], default=dict)
    """The key of the step behind each outcome of `result`."""
    is_compared = models.BooleanField(default=False)
    original = optional_record(Message)
    """The shipped or reference answer that the comparison found it to be the same as."""

    class Meta:
        indexes = (
            models.Index(
                fields=["served"], condition=models.Q(has_met_hidden=True), name="met_hidden"
            ),
            models.Index(
                fields=["received_at"], condition=models.Q(is_compared=False), name="uncompared"
            ),
        )

    @property
    def is_done(self) -> bool:
        return self.state == self.State.DONE


class Upload(models.Model):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="uploads")
    name = models.TextField()
    content = models.BinaryField()


class Code(models.Model):
    """An attempt's code as text. A judge host writes it, since a notebook has to be parsed."""

    attempt = models.OneToOneField(Attempt, models.CASCADE)
    files = record(dict[str, dict[str, str]])
    """The files of each submission in it, by `Outcome.file`."""


class Detail(models.Model):
    """What a page shows of one step beyond its outcome."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="details")
    key = models.TextField()
    picture = models.BinaryField(null=True)
    """SVG, gzipped."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["attempt", "key"], name="one_detail"),)
