"""Which tests to run on which of a student's files.

Where several files define a function, the one that does best on its visible tests counts. A file
is taken to pass every test that it has yet to run, so one that cannot win is never tried.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from judge.course.assignment import Assignment, Test
from judge.course.assignment.model import digest
from judge.course.assignment.schema import blamed_on_test
from judge.course.grades import NOT_RUN, Outcome
from judge.course.grading.near_misses import near_miss
from judge.course.grading.run_test import run_test
from judge.course.grading.scoring import JudgedAttempt, Outcomes, best_case
from judge.messages import Message
from judge.runner.limits import Limits
from judge.runner.runners import Runner, open_runner
from judge.submission.source import Function, Submission
from judge.submission.work import Work
from judge.verdicts import Verdict
from judge.verdicts.result import Result

OnResult = Callable[[Result], None]

_HOPELESS = (Verdict.CE, Verdict.TLE, Verdict.MLE, Verdict.IE)
"""After these, a test that needs the failed one could only hang or fail to load again."""


@dataclass(frozen=True)
class Step:
    """One test on one file."""

    test: Test
    submission: Submission
    limits: Limits

    @cached_property
    def key(self) -> str:
        """Of all that the outcome depends on, but the judge. Tracebacks quote the file's name."""
        code, spec = self.submission, self.test.spec
        names = code.key, code.entry, code.function
        return digest(spec and spec.digest, self.limits, code.sha256, names)


class Marking:
    """One attempt's tests. Only `run` and `finish` start a process; use those in a `with` block."""

    def __init__(
        self, assignment: Assignment, work: Work, known: Mapping[str, Outcome] | None = None
    ) -> None:
        self.known = dict(known or {})
        """Outcomes by their steps' keys. Store them, and a later `Marking` runs only the rest."""
        self._assignment, self._work = assignment, work
        self._steps: dict[Function, list[list[Step]]] = {
            function: [
                [Step(test, submission, assignment.limits) for test in tests]
                for submission in work.candidates(function)
            ]
            for function, tests in assignment.parts.items()
            if not work.reason
        }
        self._runners: dict[tuple[str, Function], Runner] = {}
        self._open = ExitStack()

    def __enter__(self) -> "Marking":
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def close(self) -> None:
        """End its processes. A later `run` starts new ones."""
        self._runners.clear()
        self._open.close()

    @property
    def keys(self) -> list[str]:
        """Of every step that could ever be run."""
        return [step.key for files in self._steps.values() for steps in files for step in steps]

    @property
    def submissions(self) -> list[Submission]:
        """The file that counts for each function."""
        return [steps[0].submission for steps in self._chosen()]

    @property
    def outcomes(self) -> Outcomes:
        """Of the files that count, by the tests' names. A test that is yet to run has none."""
        if self._work.reason:
            return {test.name: NOT_RUN for test in self._assignment.tests}
        return self._outcomes_of([step for steps in self._chosen() for step in steps])

    def pending(self, hidden: bool = False, ahead: bool = False) -> list[Step]:
        """What can run now, checks first, and hidden tests only once the visible ones are done.

        With `ahead`, also the steps that wait for another, which an idle core may as well start.
        """
        outcomes = self.outcomes
        left = [s for steps in self._chosen() for s in steps if s.test.name not in outcomes]
        steps = [step for step in left if not step.test.hidden] or (left if hidden else [])
        waited_for = {step.test.name for step in steps}
        ready = [step for step in steps if ahead or waited_for.isdisjoint(step.test.needs)]
        return sorted(ready, key=lambda step: "dataset" in step.test.settings)

    def run(self, step: Step, on_result: OnResult = lambda _: None) -> Outcome:
        """An InputError is the assignment's fault."""
        test, submission = step.test, step.submission
        assert test.spec
        if (which := (submission.key, submission.function)) not in self._runners:
            self._runners[which] = self._open.enter_context(open_runner(submission, step.limits))
        with blamed_on_test(self._assignment.path, test.name):
            outcome, result = run_test(self._runners[which], test.spec)
            if not test.needs:
                why = near_miss(submission, step.limits, test.spec, outcome)
                outcome = replace(outcome, near_miss=why)
        on_result(result)
        self.known[step.key] = outcome
        return outcome

    def finish(self, hidden: bool = True) -> JudgedAttempt:
        while steps := self.pending(hidden):
            self.run(steps[0])
        return self.attempt

    def give_up(self, outcome: Outcome, hidden: bool) -> None:
        """Give this outcome to whatever is left to run."""
        while steps := self.pending(hidden):
            self.known[steps[0].key] = outcome

    @property
    def attempt(self) -> JudgedAttempt:
        """As far as it is known. The caller adds when it was handed in."""
        work, chosen = self._work, self.submissions
        names = list(dict.fromkeys(submission.name for submission in chosen))
        hashes = list(dict.fromkeys(submission.sha256 for submission in chosen))
        return JudgedAttempt(
            outcomes=self.outcomes,
            problem=work.reason,
            read_failed=work.read_failed,
            file=", ".join(names) or None,
            sha256=" ".join(hashes) or None,
            notes=(*self._notes_on_choice(), *work.notes),
        )

    def _chosen(self) -> list[list[Step]]:
        """`max` keeps the first of equals, which is the newest."""
        return [
            max(files, key=self._prospects) if files[1:] else files[0]
            for files in self._steps.values()
        ]

    def _prospects(self, steps: list[Step]) -> tuple[float, int]:
        visible = [step for step in steps if not step.test.hidden]
        return best_case([step.test for step in visible], self._outcomes_of(visible))

    def _outcomes_of(self, steps: list[Step]) -> dict[str, Outcome]:
        found = {step.test.name: self._outcome(step) for step in steps if step.key in self.known}
        hopeless = [s.test for s in steps if found.get(s.test.name, NOT_RUN).verdict in _HOPELESS]
        for test in (step.test for step in steps):
            # What a student sees of a visible test must not depend on a hidden one.
            if any(t.name in test.needs and (test.hidden or not t.hidden) for t in hopeless):
                found[test.name] = NOT_RUN
        return found

    def _outcome(self, step: Step) -> Outcome:
        """`return 0` grows trees too, but the starter as it was handed out earns nothing."""
        outcome = self.known[step.key]
        could_earn = outcome.verdict == Verdict.OK or outcome.only_mistake
        if could_earn and step.submission.name in self._work.untouched:
            return Outcome.failed(Verdict.WA, Message("results.starter"))
        return outcome

    def _notes_on_choice(self) -> list[Message]:
        notes = []
        for files, chosen in zip(self._steps.values(), self.submissions, strict=True):
            names = dict.fromkeys(steps[0].submission.name for steps in files)
            if others := [n for n in names if n != chosen.name and n not in self._work.untouched]:
                function, file = chosen.function.names()[0], chosen.name
                notes.append(
                    Message("results.file_chosen", function=function, file=file, others=others)
                )
        return list(dict.fromkeys(notes))  # Two calls may test one function.


def judge_work(assignment: Assignment, work: Work, hidden: bool = True) -> JudgedAttempt:
    """Run the tests afresh, in this process."""
    with Marking(assignment, work) as marking:
        return marking.finish(hidden)
