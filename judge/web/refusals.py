"""Saying no, and the limits that lead to it."""

from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from judge.messages import Message
from judge.support.errors import Explained
from judge.web.models import LimitedUse

USE_WINDOW = timedelta(minutes=10)
MOST_USES = {"link": 20, "code": 20, "join": 1000, "replace": 5, "zip": 100}
"""From one address in that time. A whole lecture hall may share an address."""


class Refusal(Explained):
    """The message is for whoever asked."""

    def __init__(self, status: int, message: Message, retry_seconds: int | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_seconds = status, retry_seconds


def without_folder(folder: Path, message: Message) -> Message:
    """Its paths start inside the folder, which is a temporary one that the reader never saw."""
    return message.with_texts(lambda text: text.replace(f"{folder}/", ""))


def count_use(address: str, kind: str) -> None:
    recent = LimitedUse.objects.filter(
        address=address, kind=kind, at__gt=timezone.now() - USE_WINDOW
    )
    if recent.count() >= MOST_USES[kind]:
        raise Refusal(429, Message("people.too_many_tries"), USE_WINDOW.seconds)
    LimitedUse.objects.filter(at__lte=timezone.now() - USE_WINDOW).delete()
    LimitedUse.objects.create(address=address, kind=kind, at=timezone.now())
