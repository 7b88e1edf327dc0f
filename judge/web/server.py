"""The process that `judge serve` becomes. It keeps the site running, and is also a judge host."""

import logging
import socket
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from judge.messages import Message
from judge.support.machine import core_count
from judge.web import (
    assignments,
    copied_answers,
    leaderboards,
    marks,
    queue,
)
from judge.web.judging import results
from judge.web.judging.host import HostLoop
from judge.web.models import (
    JudgeHost,
    LtiActivity,
    ServedAssignment,
    Task,
)
from judge.web.processes import fork
from judge.web.site.process import run_site

log = logging.getLogger(__name__)

_MARKS_PER_TICK = 40
_SECONDS_TO_END = 5
_CORES_PER_SITE, _MOST_SITES = 4, 4


class Server:
    def __init__(self, listener: socket.socket, cert: Path | None, key: Path | None) -> None:
        self._site_options = listener, cert, key
        self._children: dict[str, BaseProcess] = {}

    def run(self, cores: int) -> None:
        """Until it is told to stop."""
        _take_over_from(JudgeHost.objects.filter(is_servers_own=True))
        try:
            HostLoop(cores, is_servers_own=True).run(self._do_chores)
        finally:
            for process in self._children.values():
                process.terminate()
            for process in self._children.values():
                process.join(_SECONDS_TO_END)
                process.kill()

    def _do_chores(self, connected_seconds: float) -> None:
        """Once a second. Whatever may take long gets a process, since judging waits for this."""
        for number in range(min(_MOST_SITES, 1 + core_count() // _CORES_PER_SITE)):
            self._start_unless_running(f"site {number + 1}", run_site, *self._site_options)
        # While the database was away, no host could renew its lease.
        if connected_seconds > queue.LEASE.total_seconds():
            _take_over_from(queue.lapsed_hosts())
        for served in ServedAssignment.objects.filter(is_listed=True):
            marks.refresh_stale(served, _MARKS_PER_TICK)
            if leaderboards.are_due(served):
                self._start_unless_running("leaderboard", leaderboards.update, served)
        if copied_answers.are_due():
            self._start_unless_running("search for copied answers", copied_answers.run)
        if LtiActivity.objects.exists():
            self._start_unless_running("sender of grades", _send_grades)

    def _start_unless_running(self, name: str, job: Callable[..., None], *arguments: Any) -> None:
        if last := self._children.get(name):
            if last.is_alive():
                return
            if last.exitcode:
                log.error("The %s ended with status %s. Starting it again.", name, last.exitcode)
        self._children[name] = fork(job, *arguments)


def _send_grades() -> None:
    from judge.web.lti import sender  # Only this process needs its libraries.

    sender.run()


def _take_over_from(hosts: QuerySet[JudgeHost]) -> None:
    for host in hosts:
        tasks = Task.objects.filter(host=host)
        queue.give_back(tasks.filter(attempt__served__is_listed=False))
        for task in tasks.select_related("attempt__served"):
            assignment = assignments.snapshot_of(task.attempt.served).assignment
            results.record(assignment, task, Message("queue.host_stopped", name=host.name))
        JudgeHost.objects.filter(pk=host.pk, task=None).delete()
