"""The record of a check, which every output is made from."""

from dataclasses import dataclass, field

from judge.analysis.criteria import TOLERANCE
from judge.sweep import Groups
from judge.verdicts import Verdict


@dataclass(frozen=True)
class ScoredSplit:
    groups: Groups
    score: float
    """The submission's."""
    expected: float
    """The criterion's."""


@dataclass
class Check:
    submission: str
    verdict: Verdict = Verdict.OK
    criterion: str | None = None
    """What it was held to: the one asked for, a reference's name, or else the nearest."""
    title: str = ""
    """The same, for a sentence."""
    matches: str | None = None
    """The criterion that ranks splits as it does, which need not be the one asked for."""
    mistake: str | None = None
    """A key of `MISTAKES`."""
    counterexample: tuple[ScoredSplit, ...] | None = None
    """The better split and then the worse; or one split, if only its value is wrong."""

    message: str = ""
    traceback: str = ""
    example: str = ""
    """A line to paste, which shows the failure."""
    hint: str = ""

    output: str = field(default="", repr=False)
    """The first screenful that the submission printed."""
    values: bool = False
    classes: int = 2
    groups: int = 2
    tolerance: float = TOLERANCE
    calls: int = 0
    cpu_seconds: float = 0.0
    confinement: str = "none"
    submission_sha256: str | None = None
