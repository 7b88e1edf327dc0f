"""What a student does in the editor before submitting. None of it bears on a grade."""

from django.db import models

from judge.web.models.assignments import ServedAssignment
from judge.web.models.course import Person
from judge.web.models.fields import optional_record, record
from judge.web.models.queue import JudgeHost
from judge.web.trial_run import TrialResult


class AnswerDraft(models.Model):
    served = models.ForeignKey(ServedAssignment, models.CASCADE, db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, db_index=False)
    code = record(str)
    language = models.TextField()
    version = models.IntegerField(default=0)
    saved_at = models.DateTimeField(null=True)
    tab = models.TextField(default="")
    serial = models.IntegerField(default=0)
    """Which browser tab saved it, and which of that tab's saves this was."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["person", "served"], name="one_answer"),)


class Trial(models.Model):
    """One press of Run. It is kept for a few minutes."""

    served = models.ForeignKey(ServedAssignment, models.CASCADE, db_index=False)
    person = models.ForeignKey(Person, models.CASCADE)
    party = models.TextField()
    """It takes its time from the share of this team, as a task does."""
    asked_at = models.DateTimeField(db_index=True)
    files = record(dict[str, bytes])
    lines = record(str)
    host = models.ForeignKey(JudgeHost, models.SET_NULL, null=True, db_index=False)
    result = optional_record(TrialResult)

    class Meta:
        indexes = (
            models.Index(fields=["asked_at"], condition=models.Q(result=None), name="open_trials"),
        )
