"""Grading many hand-ins on all cores, and running nothing whose outcome is already stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from judge.course.assignment import Assignment
from judge.course.grades import Grade, Outcome
from judge.course.grading.examine import Outcomes, examine, next_test
from judge.course.grading.fingerprints import Fingerprints
from judge.course.grading.scoring import make_grade
from judge.course.grading.store import Store
from judge.course.handins import Handin, Work
from judge.course.report.results_json import read_outcome
from judge.submission.source import Submission
from judge.support.parallel import Lost, in_parallel
from judge.verdicts import Verdict

_DOUBTFUL = (Verdict.TLE, Verdict.MLE, Verdict.IE)
"""A busy machine can cause these, so they are tried again alone."""


class _Task(NamedTuple):
    place: int
    work: Work
    submission: Submission
    known: Outcomes


class Batch:
    def __init__(self, assignment: Assignment, fingerprints: Fingerprints, store: Store) -> None:
        self._assignment, self._fingerprints, self._store = assignment, fingerprints, store
        self._grades: dict[int, Grade] = {}
        self.ran: set[int] = set()
        """The places of the hand-ins that had a test to run."""

    def examine(self, submission: Submission) -> Outcomes:
        """One submission, in this process. A doubtful outcome is not kept."""
        outcomes = examine(self._assignment, submission, self._recall(submission))
        self._remember(submission, outcomes, except_for=_DOUBTFUL)
        return outcomes

    def grade(
        self, handins: Sequence[Handin], jobs: int, on_progress: Callable[[float], None]
    ) -> list[Grade]:
        self._handins, self._on_progress = handins, on_progress
        doubtful = self._run(range(len(handins)), jobs, unsettled=_DOUBTFUL)
        for place in sorted(doubtful):
            self._run([place], jobs, unsettled=())
        return [self._grades[place] for place in range(len(handins))]

    def _run(self, places: Iterable[int], jobs: int, unsettled: Sequence[Verdict]) -> list[int]:
        """Give the places of those who earned one of the `unsettled` verdicts; grade the rest."""
        left = []
        attempt = partial(_attempt, self._assignment)
        for task, result in in_parallel(attempt, self._tasks(places), jobs):
            self.ran.add(task.place)
            outcomes = self._outcomes(task, result)
            self._remember(task.submission, outcomes, except_for=[*unsettled, Verdict.IE])
            if any(outcome.verdict in unsettled for outcome in outcomes.values()):
                left.append(task.place)
            else:
                self._finish(task.place, task.work, outcomes)
        return left

    def _tasks(self, places: Iterable[int]) -> Iterator[_Task]:
        """Reads each hand-in only when a core is free for it, so that memory stays flat."""
        for place in places:
            work = self._handins[place].read()
            known = self._recall(work.submission) if work.submission else {}
            if work.submission and next_test(self._assignment, known):
                yield _Task(place, work, work.submission, known)
            else:
                self._finish(place, work, known)

    def _finish(self, place: int, work: Work, outcomes: Outcomes) -> None:
        self._grades[place] = make_grade(self._assignment, self._handins[place], work, outcomes)
        self._on_progress(len(self._grades) / len(self._handins))

    def _outcomes(self, task: _Task, result: Outcomes | Lost) -> Outcomes:
        if not isinstance(result, Lost):
            return result
        failed = Outcome(Verdict.IE, summary=result.message, details=result.message)
        return {test.name: task.known.get(test.name, failed) for test in self._assignment.tests}

    def _recall(self, submission: Submission) -> Outcomes:
        found = {n: self._store.get(key) for n, key in self._fingerprints.keys(submission).items()}
        return {name: read_outcome(record) for name, record in found.items() if record}

    def _remember(
        self, submission: Submission, outcomes: Outcomes, except_for: Sequence[Verdict]
    ) -> None:
        keys = self._fingerprints.keys(submission)
        self._store.put(
            {keys[n]: vars(o) for n, o in outcomes.items() if o.verdict not in except_for}
        )


def _attempt(assignment: Assignment, task: _Task) -> Outcomes | Lost:
    try:
        return examine(assignment, task.submission, task.known)
    except Exception as error:  # No submission stops the batch.
        return Lost(f"{type(error).__name__}: {error}")
