"""What is left of a term that has ended."""

from django.db import models

from judge.web.models.fields import record


class EndedTerm(models.Model):
    erased_ids = record(list[str])
    """Keyed hashes, so that the roster file does not enrol the same students again."""
    key_check = models.TextField(default="")
    """Tells whether the server still has the key of those hashes. Empty if that is not known."""
    is_scrubbed = models.BooleanField(default=False)
    """Whether the files, and the database's free space, have been cleared too."""
