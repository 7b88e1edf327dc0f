"""The one record that every output is made from."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from judge import __version__
from judge.diagnosis.result import Result
from judge.harness.plan import Plan

if TYPE_CHECKING:
    from judge.harness.tree import Tree


@dataclass
class Evaluation(Result):
    submission: str
    dataset: str
    rows: int
    classes: tuple[str, ...]
    plan: Plan

    precision: float | None = None
    """In percent, to the two places that the original prints. None unless the verdict is OK."""
    folds: list[float] = field(default_factory=list)
    """Each fold's precision, in percent and unrounded. A hold-out is one fold."""
    training_precision: float | None = None
    confusion: list[list[int]] = field(default_factory=list, repr=False)
    """Test rows by true class, then by predicted class, over all folds."""
    untrained_branch_rows: int = 0
    """Test rows that ended in a branch that no training row took."""
    trees: list[Tree] = field(default_factory=list, repr=False)

    output: str = field(default="", repr=False)
    """The first screenful that the submission printed."""
    notes: list[str] = field(default_factory=list)
    calls: int = 0
    """How many splits were scored."""
    cpu_seconds: float = 0.0
    peak_memory_mib: float | None = None
    confinement: str = "none"
    submission_sha256: str | None = None
    judge_version: str = __version__
    python_version: str = ".".join(map(str, sys.version_info[:3]))
