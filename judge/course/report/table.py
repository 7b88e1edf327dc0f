"""The rows of `grades.csv`."""

from collections import Counter
from collections.abc import Sequence

from judge.course.grades import Grade, Results, number

Table = list[list[str]]


def header(tests: Sequence[str], runs: Sequence[str]) -> list[str]:
    return [
        *("student", "points", "max_points", "verdict"),
        *tests,
        *(f"{name} precision" for name in runs),
        *("file", "late", "reason", "notes", "id"),
    ]


def table(results: Results) -> Table:
    tests = results.tests
    heading = header([test.name for test in tests], [test.name for test in tests if test.is_run])
    names = distinct_names(results.grades)
    return [heading, *(_row(names[grade.key], grade) for grade in results.grades)]


def distinct_names(grades: Sequence[Grade]) -> dict[str, str]:
    """By key. Namesakes get their ids added."""
    counts = Counter(grade.student for grade in grades)
    return {g.key: g.student + f" ({g.key})" * (counts[g.student] > 1) for g in grades}


def _row(name: str, grade: Grade) -> list[str]:
    precisions = [score.outcome.precision for score in grade.scores if score.test.is_run]
    return [
        *(name, number(grade.points), number(grade.max_points), grade.verdict.value),
        *(number(score.points) for score in grade.scores),
        *("" if precision is None else f"{precision:.2f}" for precision in precisions),
        *(grade.file or "", "late" * grade.late, grade.reason),
        *(" ".join(grade.flags + grade.notes), grade.key),
    ]
