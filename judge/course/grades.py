"""The record of a graded class, from which the table, the feedback and the report are made."""

from dataclasses import dataclass, field

from judge.verdicts import Verdict


@dataclass(frozen=True)
class Outcome:
    """What running one test gave. All but the verdict can reveal the test to the code's author."""

    verdict: Verdict | None
    """None if the test was not run."""
    precision: float | None = None
    mistake: str | None = None
    """The id of the mistake that the check diagnosed."""
    summary: str = ""
    """What went wrong, in a line."""
    details: str = ""
    output: str = ""
    """The first screenful that the submission printed."""


@dataclass(frozen=True)
class Heading:
    """What a reader may know of a test."""

    name: str
    max_points: float
    hidden: bool
    is_run: bool
    shows_precision: bool


@dataclass(frozen=True)
class Score:
    test: Heading
    points: float | None
    """None if the judge failed."""
    outcome: Outcome
    waits_for: tuple[str, ...] = ()
    """The tests that must pass before this one earns its points, and did not."""


@dataclass(frozen=True)
class Override:
    points: float
    reason: str


@dataclass(frozen=True, kw_only=True)
class Grade:
    key: str
    """Unique in the class, and safe as a file name."""
    student: str
    platform_id: str | None = None
    verdict: Verdict
    scores: tuple[Score, ...]
    file: str | None = None
    sha256: str | None = None
    late: bool = False
    problem: str | None = None
    """Why there was nothing to run."""
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    """For the teacher alone."""
    override: Override | None = None

    @property
    def earned(self) -> float | None:
        """By the tests alone. None if the judge failed: that must never read as a zero."""
        if self.verdict == Verdict.IE:
            return None
        return round(sum(score.points or 0 for score in self.scores), 6)

    @property
    def points(self) -> float | None:
        return self.override.points if self.override else self.earned

    @property
    def max_points(self) -> float:
        return round(sum(score.test.max_points for score in self.scores), 6)

    @property
    def first_fault(self) -> Score | None:
        """The test that best explains the grade."""
        faults = [each for each in self.scores if each.outcome.verdict not in (Verdict.OK, None)]
        return min(faults, key=lambda s: (s.points is not None, bool(s.waits_for)), default=None)

    @property
    def reason(self) -> str:
        """For the teacher: it may quote a hidden test."""
        fault = self.first_fault
        found = f"{fault.test.name}: {fault.outcome.summary}" if fault else "Passed every test."
        cause = self.problem or found
        return f"Overridden: {self.override.reason} ({cause})" if self.override else cause


@dataclass(frozen=True, kw_only=True)
class Results:
    title: str
    tests: tuple[Heading, ...]
    grades: tuple[Grade, ...]
    leaderboard: str | None = None
    confinement: str
    fingerprints: dict[str, str] = field(default_factory=dict)
    """Of the assignment, its data and the judge, to tell later which of them changed."""

    @property
    def max_points(self) -> float:
        return round(sum(test.max_points for test in self.tests), 6)


def number(points: float | None) -> str:
    """Points as people write them: 7.5, 10, and nothing for None."""
    return "" if points is None else f"{points:.6f}".rstrip("0").rstrip(".")
