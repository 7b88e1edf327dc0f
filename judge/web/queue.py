"""The queue is the table of tasks, so a task is stored in the same transaction as its attempt.

A judge host claims a task by a conditional update, and holds it while it keeps renewing its own
row. A result counts only if its host still holds that task, so each is recorded once.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta

from django.db import connection
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from judge.course.assignment import RunSpec, Test
from judge.web import new_work
from judge.web.models import Attempt, JudgeHost, Mark, Task

LEASE = timedelta(seconds=10)
MOST_TRIES = 3
Priority = Task.Priority

# These are SQL since building the queries took longer than running them.
_WAITING = """
    FROM web_task AS task
    JOIN web_attempt AS attempt ON attempt.id = task.attempt_id
    JOIN web_servedassignment AS served ON served.id = attempt.served_id
    WHERE task.host_id IS NULL AND (served.id, served.digest) IN (VALUES {versions})
"""
_IDS = 1 << 48
_FIRST_OF_EACH_TEAM = f"""
    SELECT task.team, min(task.priority * {_IDS} + task.id) AS place {_WAITING}
    AND task.priority < {Priority.HIDDEN.value} GROUP BY task.team ORDER BY place
"""
# One team's slow answers take only one place in the work for the whole class.
_FIRST_OF_PRIORITY = f"""
    SELECT task.id {_WAITING} AND task.priority = %s
    AND task.team NOT IN (SELECT team FROM web_task WHERE host_id > 0 AND priority = %s)
    ORDER BY task.id LIMIT 1
"""
_WAITING_BEFORE = """
    SELECT
    count(*) FILTER (WHERE team IN (SELECT team FROM web_task WHERE attempt_id = %(attempt)s))
    + count(DISTINCT team) FILTER (WHERE team NOT IN (
        SELECT team FROM web_task WHERE host_id > 0 OR attempt_id = %(attempt)s
    ))
    FROM web_task WHERE host_id IS NULL AND priority <= %(lowest)s AND attempt_id < %(attempt)s
    AND (SELECT state FROM web_attempt WHERE id = attempt_id) IN (%(queued)s, %(state)s)
"""


def add(attempt: Attempt, tasks: Iterable[tuple[str, int]], team: str) -> None:
    """Each task is a test's name and a priority."""
    rows = [Task(attempt=attempt, test=t, priority=p, team=team) for t, p in tasks]
    if rows:
        Task.objects.bulk_create(rows)
        new_work.announce()
    if not attempt.has_met_hidden and any(row.priority == Priority.HIDDEN for row in rows):
        Attempt.objects.filter(pk=attempt.pk, author__role="student").update(has_met_hidden=True)


def priorities(tests: Collection[Test]) -> dict[str, int]:
    """For the visible tests that a new attempt has yet to run."""
    names = {test.name for test in tests}

    def priority(test: Test) -> int:
        if names.intersection(test.needs):
            return Priority.AHEAD
        return Priority.RUN if isinstance(test.spec, RunSpec) else Priority.CHECK

    # Of the tests that could start ahead of their turn, a run gains most by it.
    runs_first = sorted(tests, key=lambda test: not isinstance(test.spec, RunSpec))
    return {test.name: priority(test) for test in runs_first}


def next_tasks(digests: Mapping[int, str]) -> dict[str | int, int]:
    """The id of each `Task.party`'s next task, from the most urgent.

    `digests` has the version that the host holds of each assignment, by its row's id.
    """
    versions = ", ".join(["(%s, %s)"] * len(digests))
    values: list[int | str] = [value for version in digests.items() for value in version]
    with connection.cursor() as cursor:
        cursor.execute(_FIRST_OF_EACH_TEAM.format(versions=versions), values)
        found = {team: place % _IDS for team, place in cursor.fetchall()}
        for priority in (Priority.HIDDEN.value, Priority.REJUDGE.value):
            sql = _FIRST_OF_PRIORITY.format(versions=versions)
            cursor.execute(sql, [*values, priority, priority])
            if row := cursor.fetchone():
                found[priority] = row[0]
    return found


def claim(host: JudgeHost, pk: int) -> Task | None:
    """None if another host was quicker, or the task has been withdrawn."""
    if not Task.objects.filter(pk=pk, host=None).update(host=host, tries=F("tries") + 1):
        return None
    return Task.objects.select_related("attempt").filter(pk=pk, host=host).first()


def held(task: Task) -> QuerySet[Task]:
    """The task's row, if it is still on the same try of the same host."""
    return Task.objects.filter(pk=task.pk, host=task.host_id, tries=task.tries)


def give_back(tasks: QuerySet[Task]) -> None:
    """For tasks that were stopped on purpose, which costs them no try."""
    tasks.update(host=None, tries=F("tries") - 1)


def renew(host: JudgeHost) -> bool:
    """False if it was taken for dead. The clock is the database's, which all machines share."""
    known = Mark.objects.filter(team__in=host.used).values_list("team", flat=True)
    used = {team: host.used[team] for team in known}  # Never a student who has been erased.
    news = {"refusal": host.refusal, "used": used, "paused": host.paused}
    return bool(JudgeHost.objects.filter(pk=host.pk).update(seen_at=Now(), **news))


def lapsed_hosts() -> QuerySet[JudgeHost]:
    return JudgeHost.objects.filter(seen_at__lt=Now() - LEASE)


def waiting_before(attempt: Attempt) -> int:
    """About how many tests will run before the next of this attempt's.

    That is one for each earlier team that has no test in hand, and this team's earlier attempts.
    By the fair share, a first test does not wait for attempts that have begun.
    """
    queued, is_first = Attempt.State.QUEUED.value, not attempt.result.outcomes
    lowest, state = (Priority.CHECK, queued) if is_first else (Priority.RUN, str(attempt.state))
    values: dict[str, int | str] = {"lowest": lowest.value, "queued": queued, "state": state}
    with connection.cursor() as cursor:
        cursor.execute(_WAITING_BEFORE, values | {"attempt": attempt.pk})
        return int(cursor.fetchone()[0])
