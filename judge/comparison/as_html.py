"""A comparison as HTML: one offline page, or a notebook's output."""

from collections.abc import Sequence
from math import ceil, floor

from markupsafe import Markup

from judge.comparison import as_tables
from judge.comparison.dataset_scores import DatasetScores
from judge.comparison.ranks import Ranks
from judge.comparison.significance import LEVEL
from judge.support.html import render
from judge.trees.svg import text_pixels, tree_svg
from judge.trees.words import Words, one_line, size_text

_MOST_NODES = 100
_MOST_CLASSES = 40
"""Past this, a confusion matrix is too large to read, and is left to the JSON."""
_MOST_STEPS = 6


def as_html(
    template: str, tables: Sequence[DatasetScores], seeds: Sequence[int], ranks: Ranks | None
) -> str:
    return render(
        f"comparison/templates/{template}",
        tables=tables,
        seeds=seeds,
        ranks=ranks,
        ranks_plot=ranks and Markup(ranks_svg(ranks)),
        report=as_tables,
        confidence=f"{1 - LEVEL:.0%}",
        ticks_of=_ticks,
        classes_of=_classes,
        trees_of=_trees,
    )


def ranks_svg(ranks: Ranks) -> str:
    """Demšar's plot: each method hangs from its mean rank, and a bar joins those that are level."""
    names = [one_line(as_tables.method_title(row.name), 41) for row in ranks.rows]
    half = (len(names) + 1) // 2
    return render(
        "comparison/templates/ranks.svg",
        ranks=ranks,
        names=names,
        half=half,
        left=max(map(text_pixels, names[:half])),
        right=max(map(text_pixels, names[half:])),
        tick_step=ceil(len(names) / 12),
    )


def _ticks(table: DatasetScores) -> list[int]:
    """At least two round numbers that enclose the intervals."""
    ends = [end for row in table.scored for end in row.interval or ()]
    low, high = min([99, *ends]), max(ends, default=100)
    step = next(step for step in (1, 2, 5, 10, 20) if high - low <= step * (_MOST_STEPS - 1))
    first = floor(low / step) * step
    return list(range(first, max(ceil(high / step) * step, first + step) + 1, step))


def _classes(table: DatasetScores) -> list[str]:
    return Words(table.dataset).classes if len(table.dataset.classes) <= _MOST_CLASSES else []


def _trees(table: DatasetScores, number: int) -> list[tuple[str, str, Markup]]:
    trees = []
    for place, row in enumerate(table.rows):
        for tree in row.seeds[0].evaluation.trees:
            prefix = f"t{number}-{place}"
            svg = tree_svg(tree, table.dataset, most_nodes=_MOST_NODES, id_prefix=prefix)
            trees.append((row.name, size_text(tree), Markup(svg)))
    return trees
