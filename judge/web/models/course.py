"""The course and its people."""

import secrets

from django.db import models

from judge.course.enrolment import RosterRow
from judge.course.handins import Student
from judge.web.models.fields import optional_record, record


def _secret() -> str:
    return secrets.token_hex(16)


class Course(models.Model):
    """There is one row."""

    judge = record(dict[str, str], default=dict)
    """What a judge host must have in common with the server."""
    pseudonym_secret = models.TextField(default=_secret)
    joining = models.TextField(default=_secret, blank=True)
    """With the secret key, this makes the class code. Empty if nobody may join."""
    last_roster = optional_record(list[RosterRow], default=list)
    """The file as it was last read at a start. None if a release that did not keep it read it."""


class Person(models.Model):
    key = models.TextField(unique=True)
    student = record(Student)
    """Their row of the roster. The next columns repeat what queries need of it."""
    shown_id = models.TextField()
    name = models.TextField()
    role = models.TextField()
    group = models.TextField()
    """What new assignments start from. Each `Mark` has their group in its own assignment."""
    link_hash = models.TextField(unique=True, null=True)
    token_hash = models.TextField(unique=True, null=True)

    @property
    def is_staff(self) -> bool:
        return self.role != "student"

    @property
    def is_withdrawn(self) -> bool:
        return self.link_hash is None

    @property
    def is_counted(self) -> bool:
        """In the class's counts, standings and sheets."""
        return not (self.is_staff or self.is_withdrawn)

    @property
    def is_teacher(self) -> bool:
        return self.role == "teacher"


def counted(path: str = "") -> models.Q:
    """`Person.is_counted`, as a condition on the person whom `path` leads to."""
    return models.Q(**{f"{path}role": "student", f"{path}link_hash__isnull": False})


class LimitedUse(models.Model):
    """One use of something that is limited in ten minutes, such as a wrong link or a join."""

    is_backed_up = False

    address = models.TextField()
    kind = models.TextField()
    at = models.DateTimeField(db_index=True)
