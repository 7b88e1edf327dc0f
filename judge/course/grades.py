"""The record of a graded class, from which the table, the feedback and the report are made."""

from dataclasses import dataclass, field

from judge.messages import Message
from judge.verdicts import Fault, Verdict
from judge.verdicts.counterexample import Counterexample

RESERVED_NAMES = (
    *("student", "points", "max_points", "verdict"),
    *("file", "late", "reason", "notes", "id"),
)
"""Columns that `grades.csv` always has. Each test has one too, so none may be called this."""
_NOT_WRITTEN = (
    "worker.no_function",
    "worker.no_class",
    "runner.no_cpp_function",
    "results.starter",
)
_MOST_CHARACTERS_QUOTED = 400


@dataclass(frozen=True)
class Outcome:
    """What running one test gave. All but the verdict can reveal the test to the code's author."""

    verdict: Verdict | None
    """None if the test was not run."""
    precision: float | None = None
    """The mean over the run's repeats."""
    mistake: str | None = None
    """The id of the mistake that was diagnosed."""
    fault: Fault | None = None
    counterexample: Counterexample | None = None
    notes: tuple[Message, ...] = ()
    output: str = ""
    """The first screenful that the submission printed."""
    file: str = ""
    """The student's file that it was run on."""
    only_mistake: bool = False
    """With that one thing set right or set aside, the answer passes."""
    folds: tuple[float, ...] = ()
    """The precision of every fold of every repeat."""
    near_miss: Message | None = None
    """For staff alone: why this failure is probably a right answer."""
    staff_notes: tuple[Message, ...] = ()
    """For staff alone: how the test was run, such as its seed and how its table was read."""

    @classmethod
    def failed(cls, verdict: Verdict, why: Message) -> "Outcome":
        return cls(verdict, fault=Fault(verdict, why))

    @property
    def is_undecided(self) -> bool:
        """It ran at home, where the teacher's rule is not at hand. Its notes say so."""
        return self.verdict is None and bool(self.notes)

    @property
    def is_not_written(self) -> bool:
        """The function is missing, or is still the starter's."""
        fault = self.fault
        return bool(fault and any(map(fault.message.find, _NOT_WRITTEN)) and not self.near_miss)

    @property
    def summary(self) -> Message | None:
        """What went wrong, in a line."""
        if self.fault is None:
            return None
        cause, hint = self.fault.message.with_texts(_start_of), self.fault.hint
        return Message("results.with_hint", cause=cause, hint=hint) if hint else cause


NOT_RUN = Outcome(None)


@dataclass(frozen=True)
class Heading:
    """What a reader may know of a test."""

    name: str
    max_points: float
    hidden: bool
    is_run: bool
    shows_precision: bool
    function: str = ""
    """The name of the function that it tests."""


@dataclass(frozen=True)
class Score:
    test: Heading
    points: float | None
    """None while it is open: the judge failed, or this test or one that it needs is yet to run."""
    outcome: Outcome
    waits_for: tuple[str, ...] = ()
    """The tests that must pass before this one earns its points, and have not."""

    @property
    def passed(self) -> bool:
        return self.outcome.verdict == Verdict.OK and not self.waits_for


@dataclass(frozen=True)
class Override:
    points: float
    reason: str
    relative: bool = False
    """The points are added to what was earned, so the grade follows regrades."""
    out_of: float | None = None
    """The assignment's total when the grade was set. None for a relative override."""

    def fits(self, max_points: float) -> bool:
        """10 of 10 must not become 10 of 20 when a test is added."""
        return self.out_of in (None, max_points)

    @property
    def text(self) -> str:
        """As it is typed in `overrides.csv`."""
        if self.relative:
            return f"{'-' if self.points < 0 else '+'}{number(abs(self.points))}"
        return number(self.points) + ("" if self.out_of is None else f" of {number(self.out_of)}")

    @property
    def shown(self) -> Message | str:
        """For a sentence, which may be read in any language."""
        if self.out_of is None:
            return self.text
        return Message("overrides.out_of", points=number(self.points), total=number(self.out_of))


@dataclass(frozen=True, kw_only=True)
class Grade:
    key: str
    """Unique in the class, and safe as a file name."""
    student: str
    id: str = ""
    """The roster's, as it is written there."""
    cells: tuple[tuple[str, str], ...] = ()
    """The roster's other columns, each with its heading."""
    platform_id: str | None = None
    group: str | None = None
    verdict: Verdict
    scores: tuple[Score, ...]
    file: str | None = None
    """The file that counts, or one for each part."""
    sha256: str | None = None
    attempt: int = 1
    """Which attempt counts, from 1. 0 if nothing was handed in."""
    attempts: int = 1
    handed_in: str = ""
    """When, with the offset, where that is known."""
    late: bool = False
    days_late: int = 0
    penalty_percent: float = 0
    lacks_late_days: bool = False
    """The penalty depends on how late the work is, and the download does not say."""
    is_disputed: bool = False
    """The id may be another student's, so no sheet may get the points."""
    problem: Message | None = None
    """Why there was nothing to run."""
    notes: tuple[Message, ...] = ()
    flags: tuple[Message, ...] = ()
    """For the teacher alone."""
    override: Override | None = None

    @property
    def before_penalty(self) -> float | None:
        """By the tests alone. None if the judge failed: that must never read as a zero."""
        if self.verdict == Verdict.IE:
            return None
        return round(sum(score.points or 0 for score in self.scores), 6)

    @property
    def earned(self) -> float | None:
        if self.lacks_late_days:
            return None
        return self.before_penalty and less_percent(self.before_penalty, self.penalty_percent)

    @property
    def points(self) -> float | None:
        """None, with a `why_no_points`, where any figure would be a guess."""
        override, earned = self.override, self.earned
        if self.is_disputed:
            return None
        if override is None:
            return earned
        if override.relative:
            return None if earned is None else max(0.0, round(earned + override.points, 6))
        return override.points if override.fits(self.max_points) else None

    @property
    def max_points(self) -> float:
        return round(sum(score.test.max_points for score in self.scores), 6)

    @property
    def why_no_points(self) -> Message | None:
        if self.points is not None:
            return None
        if self.is_disputed:
            return Message("changes.is_disputed")
        if self.override and not self.override.relative:
            total = number(self.max_points)
            return Message("moves.override_outdated", points=self.override.shown, total=total)
        if self.before_penalty is None:
            return Message("moves.judge_failed")
        return Message("results.late_by_unknown" if self.late else "results.may_be_late")

    @property
    def open_scores(self) -> list[Score]:
        return [score for score in self.scores if score.points is None]

    @property
    def near_misses(self) -> list[Message]:
        return list(dict.fromkeys(filter(None, (s.outcome.near_miss for s in self.scores))))

    @property
    def first_fault(self) -> Score | None:
        """The test that best explains the grade."""
        faults = [each for each in self.scores if each.outcome.verdict not in (Verdict.OK, None)]
        return min(faults, key=lambda s: (s.points is not None, bool(s.waits_for)), default=None)

    @property
    def leading_verdict(self) -> Verdict:
        """That of the test to pass first. A run's failure often only follows from its check's."""
        fault = self.first_fault
        return (fault and fault.outcome.verdict) or self.verdict

    @property
    def is_not_written(self) -> bool:
        """Readers are told this, where the leading verdict would say that a file does not load."""
        fault = self.first_fault
        return bool(fault and fault.outcome.is_not_written and self.verdict != Verdict.IE)

    @property
    def reason(self) -> Message:
        """For the teacher: it may quote a hidden test."""
        cause = self.problem or Message("results.passed_all")
        if not self.problem and (score := self.first_fault):
            why = score.outcome.summary or score.outcome.verdict
            cause = Message("results.about", name=score.test.name, why=why)
        if self.penalty_percent:
            penalty = Message("results.late_penalty", percent=number(self.penalty_percent))
            cause = Message.joined(penalty, cause)
        if self.override:
            return Message("results.overridden", reason=self.override.reason, cause=cause)
        return cause


@dataclass(frozen=True)
class SameCode:
    """Code that is the same apart from comments, layout and names. This accuses nobody."""

    keys: tuple[str, ...]
    """Their students'."""
    original: Message | None = None
    """The shipped or reference answer that they are the same as, if any."""
    in_part: bool = False
    """Only some of their functions are the same as the original's."""

    def sentence(self, students: Message) -> Message:
        if self.original is None:
            return Message("grading.same_code", students=students)
        if self.in_part:
            return Message("grading.partly_same_as", original=self.original, students=students)
        return Message("grading.same_as", original=self.original, students=students)


@dataclass(frozen=True, kw_only=True)
class Results:
    title: str
    tests: tuple[Heading, ...]
    grades: tuple[Grade, ...]
    leaderboard: str | tuple[str, ...] | None = None
    confinement: str
    fingerprints: dict[str, str] = field(default_factory=dict)
    """Of the assignment, its data and the judge, to tell later which of them changed."""
    same_code: tuple[SameCode, ...] = ()
    remarks: tuple[Message, ...] = ()
    """What the teacher should know of the hand-ins as a whole."""

    @property
    def max_points(self) -> float:
        return round(sum(test.max_points for test in self.tests), 6)


def _start_of(text: str) -> str:
    """A submission can make what a message quotes very long."""
    return text.partition("\n")[0][:_MOST_CHARACTERS_QUOTED]


def less_percent(points: float, percent: float) -> float:
    return round(points * (100 - percent) / 100, 6)


def number(points: float | None) -> str:
    """Points as people write them: 7.5, 10, and nothing for None."""
    return "" if points is None else f"{points:.6f}".rstrip("0").rstrip(".")
