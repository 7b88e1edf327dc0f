"""An assignment. What each test runs is kept apart from what it is worth."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.data.dataset import Dataset
from judge.harness.plan import Plan
from judge.runner.limits import Limits
from judge.submission.source import Submission


@dataclass(frozen=True)
class CheckSpec:
    criterion: str | Submission
    """A known criterion's name, or a teacher's own reference."""
    values: bool
    classes: int
    groups: int


@dataclass(frozen=True)
class RunSpec:
    dataset: Dataset
    plan: Plan


@dataclass(frozen=True, kw_only=True)
class Test:
    __test__ = False  # Not one of pytest's.

    name: str
    spec: CheckSpec | RunSpec
    points: float
    hidden: bool
    partial: Mapping[str, float]
    """The points that each diagnosed mistake earns."""
    needs: tuple[str, ...]
    """The tests that must pass before this one earns anything. They need none themselves."""
    min_precision: float | None
    exact_precision: float | None
    shows_precision: bool
    settings: Mapping[str, Any]
    """Its table as the teacher wrote it."""
    files: Mapping[str, Path]
    """The files that those settings name, by key."""

    @property
    def is_secret(self) -> bool:
        """Whether students cannot run it. A teacher's own criterion would give the answer away."""
        return self.hidden or "criterion" in self.files


@dataclass(frozen=True, kw_only=True)
class Assignment:
    path: Path
    title: str
    tests: tuple[Test, ...]
    limits: Limits
    leaderboard: str | None
    """The test whose precision ranks the class, if the teacher wants a ranking."""
    practice: bool
    """It is the students' copy, with which they judge their own work."""
    settings: Mapping[str, Any]
    files: Mapping[str, Path]
    """The `solution` and the `starter`, where they are given."""

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def max_points(self) -> float:
        return round(sum(test.points for test in self.tests), 6)

    @property
    def handed_out(self) -> list[bytes]:
        return [self.files["starter"].read_bytes()] if "starter" in self.files else []

    @property
    def secrets(self) -> list[Path]:
        """The files that students must not see."""
        public = _files_of(test for test in self.tests if not test.is_secret)
        solution = [self.files["solution"]] if "solution" in self.files else []
        return [self.path, *solution, *sorted(_files_of(self.tests) - public)]


def _files_of(tests: Iterable[Test]) -> set[Path]:
    return {path for test in tests for path in test.files.values()}
