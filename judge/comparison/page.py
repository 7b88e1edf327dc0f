"""A comparison as one offline page: tables, intervals, confusion matrices and trees."""

from collections.abc import Sequence
from math import ceil, floor
from typing import Any

from markupsafe import Markup

from judge.comparison import report as wording
from judge.comparison.compare import Comparison, Table
from judge.comparison.significance import LEVEL
from judge.support.html import render
from judge.trees.svg import tree_svg
from judge.trees.text import size_text
from judge.trees.words import Words

_MOST_NODES = 100
_MOST_CLASSES = 40
"""Past this, a confusion matrix is too large to read, and is left to the JSON."""
_MOST_STEPS = 6


def comparison_html(comparison: Comparison) -> str:
    return render(
        "comparison/templates/compare.html",
        sections=[_section(comparison, table, n) for n, table in enumerate(comparison.tables)],
        headings=wording.HEADINGS,
        cells=wording.cells,
        method_note=wording.method_note(comparison),
        confidence=f"{1 - LEVEL:.0%}",
        seeds=comparison.seeds,
    )


def _section(comparison: Comparison, table: Table, number: int) -> dict[str, Any]:
    dataset, trees = table.dataset, []
    for place, row in enumerate(table.standings):
        if tree := row.trials[0].first_tree:
            svg = tree_svg(tree, dataset, most_nodes=_MOST_NODES, id_prefix=f"t{number}-{place}")
            trees.append((row.name, size_text(tree), Markup(svg)))
    return {
        "table": table,
        "scheme": wording.scheme(comparison, table),
        "failures": wording.failures(comparison, table),
        "notes": wording.notes(table),
        "ticks": _ticks([end for r in table.standings if r.score for end in r.score.interval]),
        "classes": Words(dataset).classes if len(dataset.classes) <= _MOST_CLASSES else [],
        "trees": trees,
    }


def _ticks(percents: Sequence[float]) -> list[int]:
    """At least two round numbers that enclose these."""
    low, high = min([99, *percents]), max(percents, default=100)
    step = next(step for step in (1, 2, 5, 10, 20) if high - low <= step * (_MOST_STEPS - 1))
    first = floor(low / step) * step
    return list(range(first, max(ceil(high / step) * step, first + step) + 1, step))
