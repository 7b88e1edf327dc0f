"""Recording how a task ended, and queueing what follows from it."""

import logging
from dataclasses import replace

from django.db import connection, transaction
from django.db.models import Model

from judge.course.assignment import Assignment
from judge.course.grades import Outcome
from judge.course.grading.marking import Marking, Step
from judge.messages import Message
from judge.support.terminal import printable
from judge.verdicts import Verdict
from judge.web import marks, new_work, queue
from judge.web.judging.finding import Finding
from judge.web.models import Alert, Attempt, Code, Detail, Task
from judge.web.queue import MOST_TRIES, Priority
from judge.web.teams import team_key_of, team_of

log = logging.getLogger(__name__)

_WEIGH = """
    UPDATE web_attempt SET derived_bytes = length(result) + length(known)
    + (SELECT coalesce(sum(length(files)), 0) FROM web_code WHERE attempt_id = %s)
    + (SELECT coalesce(sum(length(picture)), 0) FROM web_detail WHERE attempt_id = %s)
    WHERE id = %s
"""


@transaction.atomic
def record(assignment: Assignment, task: Task, reply: Finding | Message) -> None:
    """Does nothing if the task has been withdrawn, or has passed to another host."""
    served = marks.lock(task.attempt.served_id)
    if isinstance(reply, Message) and task.tries < MOST_TRIES:
        if queue.held(task).update(host=None):
            again = Message("queue.trying_again", attempt=task.attempt_id)
            log.warning("%s %s", again, _for_log(reply))
            new_work.announce()
        return
    marks.follow_changes(served, task.attempt.author_id)
    if not queue.held(task).delete()[0]:
        return
    attempt = Attempt.objects.select_related("author").get(pk=task.attempt_id)
    if isinstance(reply, Message):
        _give_up(assignment, attempt, task, reply)
        is_finished = True
    else:
        is_finished = _advance(assignment, attempt, task, reply)
        if is_finished and attempt.is_refunded:  # It counts after all, unless it was replaced.
            team = team_of(served, attempt.author)
            attempt.is_refunded = team.attempts_left == 0
    if is_finished:
        attempt.state = Attempt.State.DONE
    attempt.save(update_fields=["state", "is_refunded", "result", "known", "keys"])
    if is_finished:
        _weigh(attempt)
        marks.refresh(served, [team_key_of(served.pk, attempt.author_id)])


def _advance(assignment: Assignment, attempt: Attempt, task: Task, finding: Finding) -> bool:
    """Say whether nothing is left to run."""
    if finding.code is not None:
        _put(Code(attempt=attempt, files=finding.code), ["attempt"], ["files"])
    if finding.picture:
        row = Detail(attempt=attempt, key=finding.key, picture=finding.picture)
        _put(row, ["attempt", "key"], ["picture"])
    if finding.outcome:
        attempt.known[finding.key] = finding.outcome

    marking = Marking(assignment, finding.work, attempt.known)
    steps = marking.pending(hidden=task.may_run_hidden, ahead=True)
    if not (steps and attempt.is_done):  # The old result stands until a rejudge has a whole one.
        attempt.result = replace(marking.attempt, time=attempt.received_at)
        attempt.keys = {
            test.name: Step(test, submission, assignment.limits).key
            for submission in marking.submissions
            for test in assignment.parts[submission.function]
        }

    if attempt.is_done:
        wanted = {step.test.name: task.priority for step in steps[:1]}
    else:
        wanted = queue.priorities([step.test for step in steps])
    for other in attempt.tasks.all():
        if (priority := wanted.pop(other.test, None)) is None:
            other.delete()
        elif priority != other.priority:
            Task.objects.filter(pk=other.pk).update(priority=priority)
    queue.add(attempt, wanted.items(), task.team)
    return not steps


def _give_up(assignment: Assignment, attempt: Attempt, task: Task, why: Message) -> None:
    log.error("Attempt %d failed %d times, and is IE: %s", attempt.pk, MOST_TRIES, _for_log(why))
    _put(Alert(attempt=attempt, message=why), ["attempt"], ["message"])
    attempt.tasks.all().delete()
    attempt.is_refunded |= not attempt.is_done
    is_hidden = task.may_run_hidden and assignment.has_hidden_tests
    # The reason may name the server's files, so it is for the teacher alone.
    failed = Outcome.failed(Verdict.IE, Message("results.judge_failed"))
    outcomes = {test.name: failed for test in assignment.tests if test.hidden == is_hidden}
    if task.priority != Priority.REJUDGE:
        outcomes |= attempt.result.outcomes
    elif is_hidden:  # What a student sees of a visible test must not depend on a hidden one.
        outcomes = {**attempt.result.outcomes, **outcomes}
    attempt.result = replace(attempt.result, outcomes=outcomes)


def _weigh(attempt: Attempt) -> None:
    """What is derived from an upload counts in its team's quota."""
    with connection.cursor() as cursor:
        cursor.execute(_WEIGH, [attempt.pk] * 3)


def _for_log(why: Message) -> str:
    return printable(str(why))


def _put(row: Model, unique: list[str], rest: list[str]) -> None:
    """Insert or update, in one query."""
    type(row)._default_manager.bulk_create(
        [row], update_conflicts=True, unique_fields=unique, update_fields=rest
    )
