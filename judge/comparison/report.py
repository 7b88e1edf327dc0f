"""A comparison as text and as JSON, and the wording that its page shares with them."""

from dataclasses import asdict, fields
from textwrap import fill, indent
from typing import Any

from judge import __version__
from judge.comparison.compare import Comparison, Table
from judge.comparison.significance import LEVEL
from judge.comparison.standings import Score, Standing
from judge.diagnosis.report import fault_text
from judge.harness.plan import Plan
from judge.support.terminal import align
from judge.support.text import plural

JSON_FORMAT = 1
HEADINGS = ("Mean", "SD", "Standing", "Gap", "p", "Training", "Leaves", "Depth", "CPU s")
_SIDES = ">><>>>>>>"
_JUDGEMENTS = {None: "best", False: "within noise", True: "worse"}


def comparison_text(comparison: Comparison) -> str:
    parts = []
    for table in comparison.tables:
        rows = [(row.name, *cells(row)) for row in table.standings]
        parts += [
            f"{table.dataset.name}: {scheme(comparison, table)}",
            align([("Method", *HEADINGS), *rows], "<" + _SIDES),
        ]
        parts += [f"{about}:\n{indent(text, '  ')}" for about, text in failures(comparison, table)]
        parts.append("\n".join(f"Note: {note}" for note in notes(table)))
    return "\n\n".join(filter(None, [*parts, fill(method_note(comparison), 100)]))


def cells(row: Standing) -> list[str]:
    """One for each of `HEADINGS`."""
    score = row.score
    if score is None:
        return ["", "", f"failed: {row.trials[-1].verdict}", "", "", "", "", "", ""]
    p, size = score.adjusted_p_value, score.size
    return [
        f"{score.mean:.2f}",
        "" if score.spread is None else f"{score.spread:.2f}",
        _JUDGEMENTS[score.significant],
        "" if p is None else f"{score.gap:.2f}",
        "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}",
        f"{score.training:.2f}",
        f"{size.leaves:,.1f}" if size else "",
        f"{size.depth:,.1f}" if size else "",
        f"{score.cpu_seconds:.2f}",
    ]


def scheme(comparison: Comparison, table: Table) -> str:
    plan, seeds = comparison.plan, comparison.seeds
    parts = [
        plural(len(table.dataset), "row"),
        f"{table.test_rows:,} held out" if table.test_rows else f"{plan.folds} folds",
        f"{len(seeds)} seeds from {seeds[0]}" if len(seeds) > 1 else f"seed {seeds[0]}",
    ]
    for name in ("max_depth", "min_samples_split", "prune"):
        if getattr(plan, name) != getattr(Plan, name):
            parts.append(f"--{name.replace('_', '-')} {getattr(plan, name)}")
    return ", ".join(parts)


def failures(comparison: Comparison, table: Table) -> list[tuple[str, str]]:
    return [
        (f"{row.name}, seed {comparison.seeds[len(row.trials) - 1]}", fault_text(fault))
        for row in table.standings
        if (fault := row.trials[-1].fault)
    ]


def notes(table: Table) -> list[str]:
    own = [f"{row.name}: {note}" for row in table.standings for note in row.trials[0].notes]
    return [*table.dataset.notes, *own]


def method_note(comparison: Comparison) -> str:
    if comparison.tables[0].test_rows:
        return (
            f'SD is over seeds. "Worse" means p < {LEVEL} at every seed, by McNemar\'s exact test '
            "with Holm's adjustment. It speaks only of these training rows, and of rows like these "
            "test rows: one hold-out cannot show which method is better in general."
        )
    return (
        f'SD is over folds. "Worse" means p < {LEVEL} by the corrected resampled t-test with '
        'Holm\'s adjustment. "Within noise" means that this data cannot tell the two apart.'
    )


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    options = asdict(comparison.plan)
    del options["seed"], options["train_on_all"]
    return {
        "format": JSON_FORMAT,
        "verdict": comparison.verdict,
        "seeds": comparison.seeds,
        "options": options,
        "datasets": [_table_json(table) for table in comparison.tables],
        "judge_version": __version__,
    }


def _table_json(table: Table) -> dict[str, Any]:
    return {
        "dataset": table.dataset.name,
        "rows": len(table.dataset),
        "classes": table.dataset.classes,
        "held_out": table.test_rows,
        "test": "mcnemar" if table.test_rows else "corrected_resampled_t",
        "notes": notes(table),
        "results": [_standing_json(row) for row in table.standings],
    }


def _standing_json(row: Standing) -> dict[str, Any]:
    last, score = row.trials[-1], row.score
    record = {"name": row.name, "baseline": row.is_baseline, "verdict": last.verdict}
    figures = {field.name: score and getattr(score, field.name) for field in fields(Score)}
    figures["size"] = score and score.size and score.size._asdict()
    figures["significant"] = score and score.significant
    figures["precisions"] = [trial.precision for trial in row.trials if trial.folds]
    figures["folds"] = [trial.folds for trial in row.trials if trial.folds]
    fault = {name: getattr(last, name) for name in ("message", "traceback", "example", "hint")}
    return record | figures | fault
