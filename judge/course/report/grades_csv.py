"""The rows of `grades.csv`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from judge.course.grades import Grade, Results, SameCode, number
from judge.course.students import listed_names, with_cells
from judge.messages import Message
from judge.verdicts.fault_text import VERDICT_NAMES

Rows = list[list[str]]


def table(results: Results) -> Rows:
    tests, names = results.tests, distinct_names(results.grades)
    header = [
        *("student", "points", "max_points", "verdict"),
        *(test.name for test in tests),
        *(f"{test.name} precision" for test in tests if test.is_run),
        *("file", "late", "reason", "notes", "id"),
    ]
    header.append("result_" if "result" in header else "result")  # A test may have that name.
    same_code = defaultdict(list)
    for same in results.same_code:
        sentence = same_code_text(same, names)
        for key in same.keys:
            same_code[key].append(sentence)
    rows = [(_row(names[g.key], g, same_code[g.key]), g.cells) for g in results.grades]
    header, whole_rows = with_cells(header, rows)
    return [header, *whole_rows]


def distinct_names(grades: Sequence[Grade]) -> dict[str, str]:
    """By key. Namesakes get their ids added."""
    counts = Counter(grade.student for grade in grades)
    return {
        g.key: f"{g.student} ({g.id or g.key})" if counts[g.student] > 1 else g.student
        for g in grades
    }


def same_code_text(same: SameCode, names: dict[str, str]) -> str:
    return str(same.sentence(listed_names([names[key] for key in same.keys])))


def _row(name: str, grade: Grade, same_code: list[str]) -> list[str]:
    """The verdict is the one that the site shows. Whoever submitted nothing has none."""
    precisions = [score.outcome.precision for score in grade.scores if score.test.is_run]
    verdict = grade.leading_verdict if grade.attempt else None
    notes = [*grade.flags, *grade.near_misses, *same_code, *grade.notes]
    return [
        *(name, number(grade.points), number(grade.max_points), verdict.value if verdict else ""),
        *(number(score.points) for score in grade.scores),
        *("" if precision is None else f"{precision:.2f}" for precision in precisions),
        *(grade.file or "", "late" if grade.late else ""),
        str(Message.joined(grade.why_no_points, grade.reason)),
        *(" ".join(map(str, notes)), grade.id or grade.key),
        str(_result(grade)),
    ]


def _result(grade: Grade) -> Message:
    if not grade.attempt:
        return Message("gradebook.nothing_submitted")
    if grade.is_not_written:
        return Message("results.not_written")
    return VERDICT_NAMES[grade.leading_verdict]
