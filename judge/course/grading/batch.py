"""Judging many hand-ins on all cores, and running nothing whose outcome is already stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from judge.course.assignment import Assignment
from judge.course.grades import Outcome
from judge.course.grading.fingerprints import compiler_digest
from judge.course.grading.marking import Marking
from judge.course.grading.scoring import JudgedAttempt, counting_attempt, extension_of
from judge.course.grading.store import Store
from judge.course.grading.testing import failed_outcome
from judge.course.handins import Attempt, Handin
from judge.diagnosis.result import judges_fault
from judge.submission.work import Work
from judge.support.parallel import Lost, in_parallel
from judge.verdicts import Fault, Verdict

Known = dict[str, Outcome]
Place = tuple[int, int]
"""Of a hand-in in the class, and of an attempt in the hand-in."""


class _Task(NamedTuple):
    place: Place
    work: Work
    known: Known


class Batch:
    """An attempt is read only when it might count and a core is free, so memory stays flat."""

    def __init__(self, assignment: Assignment, store: Store, judge_digest: str) -> None:
        self._assignment, self._store = assignment, store
        self._prefixes = {False: judge_digest, True: judge_digest + compiler_digest()}
        self.ran: set[int] = set()
        """The places of the hand-ins that had a test to run."""

    def judge_work(self, work: Work) -> JudgedAttempt:
        """One piece of work, in this process."""
        with self.marking(work) as marking:
            attempt = marking.finish()
        self._remember(work, marking.known)
        return attempt

    def judge(
        self, handins: Sequence[Handin], jobs: int, on_progress: Callable[[float], None]
    ) -> list[list[JudgedAttempt]]:
        """Hidden tests wait for everybody's visible ones, whose output students see."""
        self._handins, self._jobs = handins, jobs
        self._attempts = [[timed(JudgedAttempt(), a) for a in each.attempts] for each in handins]
        self._failed_once: set[Place] = set()
        has_hidden = any(test.hidden for test in self._assignment.tests)
        share = 0.5 if has_hidden else 1.0
        self._judge_all(False, set(), lambda done: on_progress(done * share))
        if has_hidden:
            failed = {place for place in self._failed_once if self._has_failed(place)}
            self._failed_once = set()
            self._judge_all(True, failed, lambda done: on_progress((1 + done) * share))
        return self._attempts

    def marking(self, work: Work) -> Marking:
        """With what the store knows of it."""
        marking, prefix = Marking(self._assignment, work), self._prefix(work)
        for key in marking.keys:
            if outcome := self._store.get(prefix + key, Outcome):
                marking.known[key] = outcome
        return marking

    def _judge_all(self, hidden: bool, done: set[Place], show: Callable[[float], None]) -> None:
        """In rounds, since a result may hand the lead to another attempt, or need a second try."""
        run, has_run = partial(_run, self._assignment, hidden), True
        while has_run:
            has_run = False
            for task, result in in_parallel(run, self._tasks(hidden, done), self._jobs):
                has_run = True
                self.ran.add(task.place[0])
                self._record(task, result, hidden)
                if not self._has_failed(task.place) or task.place in self._failed_once:
                    done.add(task.place)
                if self._has_failed(task.place):
                    self._failed_once.add(task.place)
                show(min(1, len(done) / len(self._handins)))

    def _tasks(self, hidden: bool, done: set[Place]) -> Iterator[_Task]:
        for index, handin in enumerate(self._handins):
            attempts, extension = (
                self._attempts[index],
                extension_of(self._assignment, handin.members),
            )
            while (
                place := (index, counting_attempt(self._assignment, attempts, extension))
            ) not in done:
                work = handin.attempts[place[1]].read()
                marking = self.marking(work)
                if marking.pending(hidden):
                    yield _Task(place, work, marking.known)
                    break
                self._set(place, marking)
                done.add(place)

    def _record(self, task: _Task, result: Known | Lost, hidden: bool) -> None:
        known = task.known if isinstance(result, Lost) else result
        self._remember(task.work, known)
        marking = Marking(self._assignment, task.work, known)
        if isinstance(result, Lost):
            marking.give_up(failed_outcome(Fault(Verdict.IE, result.message)), hidden)
        self._set(task.place, marking)

    def _set(self, place: Place, marking: Marking) -> None:
        index, number = place
        self._attempts[index][number] = timed(
            marking.attempt, self._handins[index].attempts[number]
        )

    def _has_failed(self, place: Place) -> bool:
        outcomes = self._attempts[place[0]][place[1]].outcomes.values()
        return any(outcome.verdict == Verdict.IE for outcome in outcomes)

    def _remember(self, work: Work, known: Known) -> None:
        """The judge's own faults are not kept, so that the next grading tries again."""
        prefix = self._prefix(work)
        self._store.put(
            {prefix + k: each for k, each in known.items() if each.verdict != Verdict.IE}
        )

    def _prefix(self, work: Work) -> str:
        return self._prefixes[any(file.is_cpp for file in work.files)]


def timed(judged: JudgedAttempt, attempt: Attempt) -> JudgedAttempt:
    return replace(judged, time=attempt.time, late=attempt.late, late_by=attempt.late_by)


def _run(assignment: Assignment, hidden: bool, task: _Task) -> Known:
    with Marking(assignment, task.work, task.known) as marking:
        try:
            marking.finish(hidden)
        except Exception as error:  # No hand-in stops the class.
            marking.give_up(failed_outcome(judges_fault(error)), hidden)
    return marking.known
