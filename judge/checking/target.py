"""What a submission is checked against: a known criterion, or a teacher's own reference."""

from dataclasses import dataclass, replace

import numpy as np

from judge.checking.criteria import CRITERIA, SPLIT_CRITERIA, TOLERANCE
from judge.checking.probes import Probes
from judge.checking.standard import Standard, standard_of
from judge.diagnosis.diagnose import diagnose
from judge.harness.contest import Scores
from judge.runner.runners import Runner, Source, open_runner
from judge.support.errors import InputError
from judge.verdicts import Failure

_FLOAT32_ERROR = 1e-6


@dataclass(frozen=True)
class Target:
    name: str
    title: str
    known: str | None
    """The known criterion that ranks splits as this does."""
    ranking: Standard
    values: Standard
    """The same as `ranking`, except for a reference that is a known criterion in other units."""


_references: dict[tuple[str, Probes], Target] = {}


def known_target(name: str, probes: Probes) -> Target:
    standard = standard_of(name, probes)
    return Target(name, CRITERIA[name].title, name, standard, standard)


def known_targets(probes: Probes) -> list[Target]:
    return [known_target(name, probes) for name in SPLIT_CRITERIA]


def known_match(probes: Probes, scores: Scores) -> str | None:
    return next(
        (name for name in SPLIT_CRITERIA if standard_of(name, probes).accepts(scores)), None
    )


def reference_target(reference: Source, probes: Probes) -> Target:
    """Run a reference, confined like any submission: once for each process, if it is a file."""
    with open_runner(reference) as runner:
        if runner.sha256 is None:
            return _run_reference(runner, probes)
        if (key := (runner.sha256, probes)) not in _references:
            _references[key] = _run_reference(runner, probes)
        return replace(_references[key], name=runner.name)


def _run_reference(runner: Runner, probes: Probes) -> Target:
    values = _reference_scores(runner, probes)
    finite = np.where(np.isfinite(values), values, 0)
    # In units so small that every score is within the tolerance, anything would pass.
    unit = min(1.0, float(np.ptp(finite[probes.real]))) or 1.0
    own = Standard(probes, values, np.maximum(TOLERANCE * unit, _FLOAT32_ERROR * abs(finite)))
    if not own.ranked.size:
        raise InputError(f"the reference {runner.name} gives all of a node's splits one score")
    if own.lost_to_one_sided(values).size:
        raise InputError(
            f"the reference {runner.name} cannot grow a tree: it scores a split with an empty "
            "group above a real one"
        )
    known = known_match(probes, values)
    ranking = standard_of(known, probes) if known else own
    return Target(runner.name, "the reference", known, ranking, own)


def _reference_scores(runner: Runner, probes: Probes) -> Scores:
    form = None
    try:
        with runner.start() as session:
            form = session.form
            return probes.score(session)
    except Failure as failure:
        diagnose(runner, failure, probes.class_count, form)
        where = f" on {failure.fault.example}" if failure.fault.example else ""
        raise InputError(
            f"the reference {runner.name} fails{where}: "
            f"{failure.fault.verdict}, {failure.fault.message}"
        ) from None
