"""One machine's loop: claim tasks, hand them to examiners, and record what they find."""

import logging
import math
import os
import signal
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection
from django.db.models.functions import Now

from judge import __version__
from judge.course.assignment import Assignment
from judge.course.assignment.model import digest
from judge.course.grading.fingerprints import code_digest
from judge.messages import Message
from judge.runner.confinement.status import available_confinement
from judge.runner.cpp.toolchain import find_compiler
from judge.support.errors import InputError
from judge.support.machine import memory_mib
from judge.web import assignments, queue, trials
from judge.web.judging import results
from judge.web.judging.examiner import Examiner, Reply
from judge.web.judging.fair_share import LEAD_SECONDS, FairShare
from judge.web.judging.finding import Job
from judge.web.models import Attempt, Course, JudgeHost, ServedAssignment, Task, Trial
from judge.web.new_work import WorkListener
from judge.web.processes import return_large_blocks
from judge.web.trial_run import TrialJob, TrialResult

log = logging.getLogger(__name__)

TICK_SECONDS = 1.0
_REVIEW_SECONDS = 0.25
"""How often it asks whether a running test should yield."""
_TASKS_PER_CORE = 10
_TEAMS_REPORTED = 50
_MIB_PER_TASK = 200
_SPARE_SECONDS = 15
"""For which an idle examiner is kept, beyond one for each core."""
_LONGEST_TASK_SECONDS = 2 * 3600
"""A last resort: the judge's own limits end a test long before."""
_DIFFERENCES = {
    "judge": "queue.other_judge",
    "C++ compiler": "queue.other_compiler",
    "Python": "queue.other_python",
    "confinement": "queue.other_confinement",
}


@cache
def this_judge() -> dict[str, str]:
    """What decides an outcome and how it is recorded, apart from the assignment."""
    server = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return {
        "judge": f"{__version__} ({digest(code_digest(), server)[:12]})",
        "C++ compiler": "installed" if find_compiler() else "missing",
        "Python": "{}.{}".format(*sys.version_info),
        "confinement": available_confinement(),
    }


class HostLoop:
    def __init__(self, cores: int, is_servers_own: bool) -> None:
        self._cores = cores
        places = max(cores, min(cores * _TASKS_PER_CORE, memory_mib() // _MIB_PER_TASK))
        self._share = FairShare(cores, places)
        name = f"{socket.gethostname()}:{os.getpid()}"
        self._row = JudgeHost(name=name, cores=cores, is_servers_own=is_servers_own)
        self._assignments: dict[int, Assignment] = {}
        self._digests: dict[int, str] = {}
        self._versions: dict[int, int] = {}
        """A version that moves no grade can still change the examples of Run."""
        self._examiners: list[Examiner] = []
        self._replies: list[tuple[Task | Trial, Reply]] = []
        """Kept until they are recorded, which may be after the database has come back."""
        self._listener: WorkListener | None = None
        self._charged_at = time.monotonic()
        self._next_tick = 0.0
        self._connected_at = 0.0

    def run(self, chores: Callable[[float], None] = lambda _: None) -> None:
        """Until a signal says to stop. `chores` is told for how long the database has answered."""
        return_large_blocks()
        signals = []
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
                signal.signal(number, lambda number, _: signals.append(number))
        try:
            while not signals:
                try:
                    self._step(chores)
                except Exception as error:
                    self._recover(error)
        finally:
            with suppress(DatabaseError):
                self._stop_examiners()
                JudgeHost.objects.filter(pk=self._row.pk).delete()

    def _step(self, chores: Callable[[float], None]) -> None:
        if self._listener is None:
            self._listener, self._connected_at = WorkListener(), time.monotonic()
        while self._replies:
            self._record(*self._replies[0])
            del self._replies[0]
        if time.monotonic() >= self._next_tick:
            self._next_tick = time.monotonic() + TICK_SECONDS
            self._tick()
            chores(time.monotonic() - self._connected_at)
        # A test that ended while this loop waited for the database did not hold its core so long.
        self._charge([each for each in self._busy() if not each.has_replied])
        self._take_turns()

        # A paused examiner may have written half of its reply.
        running = [each for each in self._busy() if not (each.is_paused and each.is_alive)]
        timeout = min(self._next_tick - time.monotonic(), _REVIEW_SECONDS if running else math.inf)
        watched: list[Any] = [self._listener, *running]
        woken = wait(watched, max(timeout, 0))
        self._charge(self._busy())
        for ready in woken:
            if isinstance(ready, Examiner) and ready.task:
                self._replies.append((ready.task, ready.collect()))
            else:
                self._listener.clear()

    def _recover(self, error: Exception) -> None:
        if not isinstance(error, DatabaseError):
            log.error("The judge host's loop failed", exc_info=error)
        elif self._listener:
            log.error("%s %s", Message("queue.awaiting_database"), str(error).partition("\n")[0])
        if self._listener:
            self._listener.close()
        self._listener = None
        connection.close()
        time.sleep(TICK_SECONDS / 2)

    def _record(self, task: Task | Trial, reply: Reply) -> None:
        if isinstance(task, Trial):
            if not isinstance(reply, TrialResult):
                log.warning("A trial failed: %r", str(reply))
                reply = TrialResult(problem=Message("editor.run_failed"))
            trials.finish(task, reply)
            return
        assert not isinstance(reply, TrialResult)
        assignment = self._assignments[task.attempt.served_id]
        try:
            results.record(assignment, task, reply)
        except (OperationalError, InterfaceError):
            raise
        except Exception as error:
            log.exception("Attempt %d could not be recorded", task.attempt_id)
            results.record(assignment, task, Message.literal(f"{type(error).__name__}: {error}"))

    def _charge(self, examiners: list[Examiner]) -> None:
        before, self._charged_at = self._charged_at, time.monotonic()
        self._share.forget(seconds := self._charged_at - before)
        for examiner in examiners:
            if not examiner.is_paused:
                self._share.charge(examiner.party, seconds)

    def _take_turns(self) -> None:
        while self._assignments:
            to_try = trials.next_trials(self._digests)
            waiting = queue.next_tasks(self._digests) | to_try  # A team's trial is its next task.
            if not (turn := self._share.next_turn(self._busy(), waiting)):
                return
            claim = trials.claim if turn.party in to_try else queue.claim
            task = None if turn.resume else claim(self._row, waiting[turn.party])
            if not (turn.resume or task):
                continue
            if turn.pause:
                turn.pause.pause()
            if turn.drop and turn.drop.task:
                self._dismiss(turn.drop)
                if isinstance(turn.drop.task, Trial):
                    trials.give_back(self._row, turn.drop.task.pk)
                else:
                    queue.give_back(queue.held(turn.drop.task))
            if turn.resume:
                turn.resume.resume()
            if task:
                self._begin(task)

    def _begin(self, task: Task | Trial) -> None:
        examiner = next(iter(self._idle()), None) or self._new_examiner()
        if isinstance(task, Trial):
            examiner.begin(task, TrialJob(task.served_id, task.files, task.lines))
            return
        attempt = task.attempt
        files = {name: bytes(data) for name, data in attempt.uploads.values_list("name", "content")}
        wants_code = not (task.test and attempt.result.outcomes)
        job = Job(
            attempt.served_id, files, attempt.known, task.test, task.may_run_hidden, wants_code
        )
        examiner.begin(task, job)
        if attempt.state == Attempt.State.QUEUED:
            unstarted = Attempt.objects.filter(pk=attempt.pk, state=attempt.state)
            unstarted.update(state=Attempt.State.JUDGING)

    def _busy(self) -> list[Examiner]:
        return [examiner for examiner in self._examiners if examiner.task]

    def _idle(self) -> list[Examiner]:
        return [each for each in self._examiners if not each.task and each.is_alive]

    def _dismiss(self, examiner: Examiner) -> None:
        self._examiners.remove(examiner)
        examiner.close()

    def _new_examiner(self) -> Examiner:
        self._examiners.append(Examiner(self._assignments))
        return self._examiners[-1]

    def _tick(self) -> None:
        if not self._cores:
            return
        self._follow_the_course()
        teams = Counter({p: used for p, used in self._share.used.items() if isinstance(p, str)})
        self._row.used = dict(teams.most_common(_TEAMS_REPORTED))
        paused = (examiner.task for examiner in self._examiners if examiner.is_paused)
        self._row.paused = [task.pk for task in paused if isinstance(task, Task)]
        if not (self._row.pk and queue.renew(self._row)):
            self._row.pk, self._row.seen_at = None, Now()
            self._row.save()
        self._tend_examiners()

    def _tend_examiners(self) -> None:
        mine = set(Task.objects.filter(host=self._row).values_list("pk", "tries"))
        for examiner in list(self._examiners):
            task = examiner.task
            held = (task.pk, task.tries) if isinstance(task, Task) else None
            if held in mine or isinstance(task, Trial):
                mine -= {held}
                if examiner.seconds > _LONGEST_TASK_SECONDS:
                    examiner.kill()
                elif examiner.is_paused:
                    examiner.pause()
            elif task or not examiner.is_alive:  # A task can be cancelled, or no longer needed.
                self._dismiss(examiner)
        if mine:  # The database failed just as these were claimed.
            queue.give_back(Task.objects.filter(host=self._row, pk__in=dict(mine)))
        # Whoever a long test yields to must not wait for an examiner to start.
        short = sum(each.seconds < LEAD_SECONDS or each.has_replied for each in self._busy())
        for _ in range(self._cores - short - len(self._idle()) if self._assignments else 0):
            self._new_examiner()
        for examiner in self._idle()[self._cores :]:
            if examiner.seconds > _SPARE_SECONDS:
                self._dismiss(examiner)

    def _follow_the_course(self) -> None:
        """Take work only for what this machine would judge just as the server does."""
        theirs = Course.objects.get().judge
        refusals = [
            Message(_DIFFERENCES[what], ours=ours, theirs=theirs.get(what))
            for what, ours in this_judge().items()
            if ours != theirs.get(what)
        ]
        found, digests, versions = {}, {}, {}
        for served in [] if refusals else ServedAssignment.objects.filter(is_listed=True):
            try:
                found[served.pk], digests[served.pk] = self._read(served), served.digest
                versions[served.pk] = served.version
            except InputError as error:
                refusals.append(Message("queue.refuses", name=served.name, why=error.message))
        if (digests, versions) != (self._digests, self._versions):
            self._stop_examiners()
            self._assignments, self._digests, self._versions = found, digests, versions
            log.info("Judging %s.", ", ".join(a.folder.name for a in found.values()) or "nothing")
        refusal = Message.joined(*refusals) if refusals else None
        if refusal and refusal != self._row.refusal:
            log.warning("%s", refusal)
        self._row.refusal = refusal

    def _read(self, served: ServedAssignment) -> Assignment:
        held = self._digests.get(served.pk), self._versions.get(served.pk)
        if held == (served.digest, served.version):
            return self._assignments[served.pk]
        assignment = assignments.snapshot_of(served).assignment
        assignments.require_safe_to_judge(assignment)
        _ = assignment.handed_out  # Read now, since old temporary files may be cleared away.
        return assignment

    def _stop_examiners(self) -> None:
        while self._examiners:
            self._examiners.pop().close()
        if self._row.pk:
            queue.give_back(Task.objects.filter(host=self._row))
            trials.give_back(self._row)
