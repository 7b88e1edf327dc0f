"""Ranking a class by its mean precision in the leaderboard's runs, with `judge compare`'s test."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from judge.comparison import significance
from judge.comparison.as_tables import method_title
from judge.comparison.inputs import read_methods
from judge.comparison.run_methods import Experiment
from judge.comparison.significance import Estimate
from judge.course.assignment import Assignment, RunSpec
from judge.course.grades import Grade, Outcome
from judge.evaluation.api import seeds_from
from judge.harness.folds import held_out, settled
from judge.language.translation import _
from judge.runner.limits import Limits
from judge.submission.read import built_in_names
from judge.submission.source import CALC_SCORE
from judge.support.html import render
from judge.verdicts import Verdict

Entries = Mapping[str, Mapping[str, Outcome]]
"""For each student's key, or each reference's name, the outcomes by test name."""


@dataclass
class StandingsRow:
    name: str
    """Safe to publish: a pseudonym, or the name of a reference."""
    key: str | None
    """The student's, which is not safe to publish. None for a reference."""
    mean: float
    precisions: tuple[float, ...]
    """In each of the runs."""
    rank: int | None = None
    """Equal means share one. A reference has none."""
    gap: float = 0.0
    """How far it is below the leader."""
    p_value: float = 1.0
    """That there is no gap, with Holm's adjustment."""

    @property
    def title(self) -> str:
        return self.name if self.key else method_title(self.name)

    @property
    def standing(self) -> str:
        if self.rank == 1:
            return "leader"
        if self.p_value >= significance.LEVEL:
            return "within noise"
        return "behind" if self.gap > 0 else "ahead"

    @property
    def standing_text(self) -> str:
        texts = {
            "leader": _("leader"),
            "within noise": _("within noise"),
            "ahead": _("ahead"),
            "behind": _("behind"),
        }
        return texts[self.standing]


@dataclass(frozen=True)
class Standings:
    final: bool
    runs: tuple[str, ...]
    """The names of the tests that it ranks by."""
    rows: list[StandingsRow]
    """The best first."""
    unscored: list[str]
    """The keys of entries that failed a run, or have not had it."""
    withheld: tuple[str, ...] = ()
    """The runs whose precision students may not see, here as on their own page."""

    @property
    def shows_mean(self) -> bool:
        """It would give a lone withheld precision away."""
        return len(self.withheld) != 1

    @property
    def leader(self) -> StandingsRow | None:
        return next((row for row in self.rows if row.rank), None)


def entries_of(grades: Mapping[str, Grade]) -> Entries:
    """Work that came too late to earn anything, or may have, has no place."""
    return {
        key: {score.test.name: score.outcome for score in grade.scores}
        for key, grade in grades.items()
        if grade.penalty_percent < 100 and not grade.lacks_late_days
    }


def standings(
    assignment: Assignment,
    entries: Entries,
    final: bool,
    references: Entries,
    pseudonym_of: Callable[[str], str],
) -> Standings:
    """The public standings rank by the visible runs, and the final ones by any hidden runs."""
    runs = _runs(assignment, hidden=final) or _runs(assignment, hidden=False)
    fold_counts = {name: spec.repeats * _folds(spec) for name, spec in runs.items()}
    everyone = [(pseudonym_of(key), key, outcomes) for key, outcomes in entries.items()]
    scored, unscored = [], []
    for name, key, outcomes in [*everyone, *((name, None, of) for name, of in references.items())]:
        if runs and all(_is_scored(outcomes.get(run), n) for run, n in fold_counts.items()):
            precisions = tuple(outcomes[run].precision or 0.0 for run in runs)
            scored.append(
                (StandingsRow(name, key, round(fmean(precisions), 2), precisions), outcomes)
            )
        elif key is not None:
            unscored.append(key)
    # By pseudonym within a tie, since the roster's order would give the students away.
    scored.sort(key=lambda pair: (-pair[0].mean, pair[0].key is not None, pair[0].name))

    rows = [row for row, _outcomes in scored]
    first_places: dict[float, int] = {}
    for place, row in enumerate((row for row in rows if row.key is not None), start=1):
        row.rank = first_places.setdefault(row.mean, place)
    if first_places:
        folds = [np.array([outcomes[run].folds for _row, outcomes in scored]) for run in runs]
        _test_gaps(rows, list(runs.values()), folds)
    withheld = [
        t.name for t in assignment.tests if t.name in runs and t.hidden and not t.shows_precision
    ]
    return Standings(final, tuple(runs), rows, unscored, tuple(withheld))


def reference_entries(assignment: Assignment, jobs: int = 1) -> dict[str, dict[str, Outcome]]:
    """The rows to beat, in all of the leaderboard's runs. It costs as much as four students."""
    methods = read_methods(built_in_names(), CALC_SCORE, baselines=False)
    entries: dict[str, dict[str, Outcome]] = {name: {} for name in methods}
    for run, spec in (_runs(assignment, hidden=False) | _runs(assignment, hidden=True)).items():
        seeds = seeds_from(spec.plan.seed, spec.repeats)
        [rows] = Experiment(methods, [spec.dataset], spec.plan, seeds, Limits()).run(jobs)
        for row in filter(None, rows):
            precision = round(fmean(seed.score for seed in row.seeds), 2)
            folds = tuple(round(fold, 6) for fold in row.folds)
            entries[row.name][run] = Outcome(Verdict.OK, precision, folds=folds)
    return entries


def standings_page(title: str, table: Standings) -> str:
    """Safe to publish: it has no student's name or key, and nothing that their code wrote."""
    return render("course/contest/standings.html", title=title, table=table)


def _runs(assignment: Assignment, hidden: bool) -> dict[str, RunSpec]:
    return {
        test.name: test.spec
        for test in assignment.tests
        if test.name in assignment.leaderboard
        and test.hidden == hidden
        and isinstance(test.spec, RunSpec)
    }


def _folds(spec: RunSpec) -> int:
    return 1 if held_out(spec.dataset, spec.plan) else settled(spec.dataset, spec.plan).folds or 1


def _is_scored(outcome: Outcome | None, fold_count: int) -> bool:
    """A run that fell short of its `min_precision` still has its score."""
    return bool(outcome and outcome.precision is not None and len(outcome.folds) == fold_count)


def _test_gaps(
    rows: Sequence[StandingsRow], specs: Sequence[RunSpec], folds: Sequence[significance.Numbers]
) -> None:
    """`folds` has an array for each run: rows × the folds of all its seeds."""
    leader = next(place for place, row in enumerate(rows) if row.rank)
    gaps = [_gaps(spec, scores[leader], scores) for spec, scores in zip(specs, folds, strict=True)]
    p_values = significance.over_runs(gaps, [spec.dataset.name for spec in specs]).p_value
    others = [*rows[:leader], *rows[leader + 1 :]]
    # A hundred entries with the same folds' scores are one test, not a hundred.
    same = np.delete(np.hstack(folds), leader, axis=0)
    _distinct, firsts, kinds = np.unique(same, axis=0, return_index=True, return_inverse=True)
    adjusted = significance.holm(np.delete(p_values, leader)[firsts].tolist())
    for row, kind in zip(others, kinds.ravel(), strict=True):
        row.gap, row.p_value = round(rows[leader].mean - row.mean, 2), adjusted[kind]


def _gaps(spec: RunSpec, leader: significance.Numbers, scores: significance.Numbers) -> Estimate:
    if not (test_rows := held_out(spec.dataset, spec.plan)):
        return significance.over_folds(leader - scores, _folds(spec))
    # An outcome does not say which rows were right, so the two count as unrelated samples.
    first, others = leader.mean(), scores.mean(axis=1)
    variance = (first * (100 - first) + others * (100 - others)) / test_rows
    return Estimate(first - others, np.sqrt(variance))
