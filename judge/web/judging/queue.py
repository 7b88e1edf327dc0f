"""The queue is the table of tasks, so a task is stored in the same transaction as its attempt.

A worker claims a task by a conditional update, and holds it while it keeps renewing its own row.
A result counts only if its worker still holds that task, so each is recorded once.
"""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db.models import Count, F, QuerySet
from django.db.models.functions import Now

from judge.course.assignment import RunSpec, Test
from judge.web.judging import doorbell
from judge.web.models import Attempt, Task, Worker

LEASE = timedelta(seconds=10)
MOST_TRIES = 3
Priority = Task.Priority


def add(attempt: Attempt, tasks: Iterable[tuple[str, int]], team: str, turn: int = 0) -> None:
    """Each task is a test's name and a priority."""
    rows = [Task(attempt=attempt, test=t, priority=p, team=team, turn=turn) for t, p in tasks]
    if rows:
        Task.objects.bulk_create(rows)
        doorbell.ring()


def priorities(tests: Collection[Test]) -> dict[str, int]:
    """For the visible tests that a new attempt has yet to run."""
    names = {test.name for test in tests}

    def priority(test: Test) -> int:
        if names.intersection(test.needs):
            return Priority.AHEAD
        return Priority.RUN if isinstance(test.spec, RunSpec) else Priority.CHECK

    return {test.name: priority(test) for test in tests}


def claim(worker: Worker, homeworks: Collection[int], lowest: int) -> Task | None:
    """Checks go first. Then everybody's first attempt goes before anybody's second."""
    running = Task.objects.filter(worker__isnull=False).values("team").annotate(tasks=Count("id"))
    have_their_share = running.filter(tasks__gte=worker.cores).values("team")
    waiting = (
        Task.objects.filter(worker=None, priority__lte=lowest, attempt__homework__in=homeworks)
        .exclude(team__in=have_their_share)
        .order_by("priority", "turn", "attempt", "id")
        .select_related("attempt__homework")
    )
    while task := waiting.first():
        unclaimed = Task.objects.filter(pk=task.pk, worker=None, tries=task.tries)
        task.worker, task.tries = worker, task.tries + 1
        if unclaimed.update(worker=worker, tries=task.tries):
            return task
    return None


def held(task: Task) -> QuerySet[Task]:
    """The task's row, if it is still on the same try of the same worker."""
    return Task.objects.filter(pk=task.pk, worker=task.worker_id, tries=task.tries)


def give_back(tasks: QuerySet[Task]) -> None:
    """For tasks that were stopped on purpose, which costs them no try."""
    tasks.update(worker=None, tries=F("tries") - 1)


def renew(worker: Worker) -> bool:
    """False if it was taken for dead. The clock is the database's, which all machines share."""
    return bool(Worker.objects.filter(pk=worker.pk).update(seen_at=Now(), refusal=worker.refusal))


def lapsed_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__lt=Now() - LEASE)


def waiting_before(attempt: Attempt) -> int:
    """About how many attempts will be judged before this one."""
    live = Task.objects.filter(worker=None, priority__lte=Priority.AHEAD, attempt__lt=attempt.pk)
    return live.values("attempt").distinct().count()
