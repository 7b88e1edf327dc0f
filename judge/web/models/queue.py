"""The work that is yet to be judged, and the machines that do it."""

from django.db import models

from judge.messages import Message
from judge.web.models.attempts import Attempt
from judge.web.models.fields import optional_record, record


class JudgeHost(models.Model):
    name = models.TextField()
    cores = models.IntegerField()
    seen_at = models.DateTimeField()
    """Its tasks are leased to it for as long as it keeps renewing this."""
    refusal = optional_record(Message)
    used = record(dict[str, float], default=dict)
    """The seconds that its heaviest teams have used lately."""
    paused = record(list[int], default=list)
    """The ids of its tasks that have yielded."""
    is_servers_own = models.BooleanField(default=False)


class Task(models.Model):
    """One test of one attempt that is yet to run. These rows are the queue."""

    class Priority(models.IntegerChoices):
        CHECK = 0, "checks"
        RUN = 1, "runs"
        AHEAD = 2, "runs that wait for a check"
        HIDDEN = 3, "hidden tests"
        REJUDGE = 4, "rejudges"

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="tasks")
    test = models.TextField(blank=True)
    """Empty for whichever comes next."""
    priority = models.IntegerField(choices=Priority)
    team = models.TextField()
    tries = models.IntegerField(default=0)
    host = models.ForeignKey(JudgeHost, models.PROTECT, null=True, db_index=False)

    class Meta:
        indexes = (models.Index(fields=["host", "priority", "id"], name="next_tasks"),)

    @property
    def party(self) -> str | int:
        """Whose share of the cores it takes: its team's, or that of all tasks of its priority."""
        return self.team if self.priority < self.Priority.HIDDEN else int(self.priority)

    @property
    def may_run_hidden(self) -> bool:
        """A rejudge goes on to the hidden tests that had run, so their points never drop out."""
        is_rejudge = self.priority == self.Priority.REJUDGE
        return self.priority == self.Priority.HIDDEN or (is_rejudge and self.attempt.has_met_hidden)


class Alert(models.Model):
    """The judge gave up on an attempt."""

    attempt = models.OneToOneField(Attempt, models.CASCADE)
    message = record(Message)
