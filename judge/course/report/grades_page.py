"""A graded class as one page, for the teacher: it shows hidden tests in full."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.course.class_summary import summary_of
from judge.course.contest import Standings
from judge.course.grades import Results, number
from judge.course.report.attention import attention, probably_right
from judge.course.report.feedback import full_text, shown_code
from judge.course.report.grades_csv import distinct_names
from judge.support.html import render
from judge.verdicts.fault_text import VERDICT_NAMES

_MOST_BARS = 12


class Bar(NamedTuple):
    label: str
    full: int
    """How many of its students have all the points."""
    others: int


def grades_page(
    results: Results,
    gradebook_notes: Sequence[object],
    code_of: Callable[[str], dict[str, str]],
    standings: Standings | None,
) -> str:
    summary, total = summary_of(results), results.max_points
    points = [(each, each >= total) for each in summary.points]
    return render(
        "course/report/templates/grades.html",
        results=results,
        summary=summary,
        names=distinct_names(results.grades),
        places={grade.key: place for place, grade in enumerate(results.grades, 1)},
        attention=attention(results),
        probably_right=probably_right(results),
        gradebook_notes=gradebook_notes,
        point_bars=histogram(points, 0, max([total, *summary.points])),
        precision_bars=_precision_bars(results),
        standings=standings,
        same_keys={key for same in results.same_code for key in same.keys},
        code_of=lambda key: shown_code(code_of(key)),
        verdict_names=VERDICT_NAMES,
        full_text=full_text,
        number=number,
    )


def histogram(values: Sequence[tuple[float, bool]], low: float, high: float) -> list[Bar]:
    """Each value comes with whether its student has all the points. Bars start at round numbers."""
    widths = (size * 10.0**power for power in range(-1, 8) for size in (1, 2, 5))
    width = next(each for each in widths if high - low < each * _MOST_BARS)

    def place(value: float) -> int:
        return math.floor(round(value / width, 6))

    counts = {index: [0, 0] for index in range(place(low), place(high) + 1)}
    for value, is_full in values:
        counts[place(value)][not is_full] += 1
    return [Bar(number(index * width), *pair) for index, pair in counts.items()]


def _precision_bars(results: Results) -> dict[str, list[Bar]]:
    runs = defaultdict(list)
    for grade in results.grades:
        is_full = (grade.points or 0) >= grade.max_points
        for score in grade.scores:
            if score.outcome.precision is not None:
                runs[score.test.name].append((score.outcome.precision, is_full))
    in_order = {test.name: runs[test.name] for test in results.tests if test.name in runs}
    return {name: histogram(each, min(each)[0], max(each)[0]) for name, each in in_order.items()}
