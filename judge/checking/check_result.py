"""The record of a check, which every output is made from."""

from dataclasses import dataclass, field

from judge.checking.criteria import TOLERANCE
from judge.diagnosis.result import Result
from judge.splits import Groups


@dataclass(frozen=True)
class ScoredSplit:
    groups: Groups
    score: float
    """The submission's."""
    expected: float
    """The criterion's."""


@dataclass
class Check(Result):
    submission: str
    criterion: str | None = None
    """What it was held to: the one asked for, a reference's name, or else the nearest."""
    title: str = ""
    """The same, for a sentence."""
    matches: str | None = None
    """The criterion that ranks splits as it does, which need not be the one asked for."""
    counterexample: tuple[ScoredSplit, ...] | None = None
    """The better split and then the worse; or one split, if only its value is wrong."""
    only_mistake: bool = False
    """With `mistake` set right or set aside, it passes. Only then is partial credit earned."""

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
