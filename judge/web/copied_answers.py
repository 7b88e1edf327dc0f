"""Finding the attempts that are the same as an answer that students could have copied.

Parsing is slow beside a check, so a process of its own does it later, for many attempts at once.
"""

import os
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from judge.course.grading.marking import Marking
from judge.course.grading.same_code import originals_of
from judge.submission.source import Submission
from judge.submission.work import work_of_files
from judge.web import marks
from judge.web.assignments import snapshot_of
from judge.web.models import Attempt, ServedAssignment

_NICENESS = 10
_LONGEST_WAIT = timedelta(minutes=1)
_ATTEMPTS_AT_ONCE, _BYTES_AT_ONCE = 200, 16 << 20


def are_due() -> bool:
    return _waiting().filter(received_at__lt=timezone.now() - _LONGEST_WAIT).exists()


def run() -> None:
    os.nice(_NICENESS)
    compare_waiting()


def compare_waiting() -> None:
    for served in ServedAssignment.objects.filter(is_listed=True):
        while batch := _next_batch(served):
            originals = originals_of(snapshot_of(served).assignment, list(batch.values()))
            with transaction.atomic():
                marks.lock(served.pk)  # Or this and a rejudge could each wait for the other's rows.
                Attempt.objects.filter(pk__in=batch).update(is_compared=True)
                for pk, original in zip(batch, originals, strict=True):
                    if original:
                        Attempt.objects.filter(pk=pk).update(original=original)


def _waiting() -> QuerySet[Attempt]:
    return Attempt.objects.filter(
        is_compared=False, state=Attempt.State.DONE, served__is_listed=True
    )


def _next_batch(served: ServedAssignment) -> dict[int, list[Submission]]:
    """The files that count in each attempt, by its id."""
    assignment, batch, size = snapshot_of(served).assignment, {}, 0
    for attempt in _waiting().filter(served=served).only("known")[:_ATTEMPTS_AT_ONCE]:
        files = {each.name: bytes(each.content) for each in attempt.uploads.all()}
        work = work_of_files(files, assignment.handed_out)
        batch[attempt.pk] = found = Marking(assignment, work, attempt.known).submissions
        size += sum(len(content) for each in found for content in each.files.values())
        if size > _BYTES_AT_ONCE:
            break
    return batch
