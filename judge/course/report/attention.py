"""What the teacher of a graded class has to decide or put right."""

from collections import defaultdict

from judge.course.grades import Results, number
from judge.course.report.grades_csv import distinct_names
from judge.messages import Message


def attention(results: Results) -> list[Message]:
    grades, names = results.grades, distinct_names(results.grades)
    failed = [
        Message("grading.no_grade", name=names[g.key], why=Message.joined(why, g.reason))
        for g in grades
        if (why := g.why_no_points)
    ]
    flagged = defaultdict(list)
    for grade in grades:
        for flag in grade.flags if grade.attempt else [Message("results.nothing_submitted")]:
            flagged[flag].append(names[grade.key])
    flags = [
        Message("grading.applies_to", note=flag, students=students)
        for flag, students in flagged.items()
    ]
    held_down = [
        Message(
            "grading.override_is_lower",
            name=names[g.key],
            points=number(g.points),
            earned=number(g.earned),
        )
        for g in grades
        if g.override and not g.override.relative and g.override.points < (g.earned or 0)
    ]
    return [*failed, *results.remarks, *flags, *held_down]


def probably_right(results: Results) -> list[Message]:
    """The zeros that may be right answers, apart from those that have an override."""
    names = distinct_names(results.grades)
    return [
        Message("results.about", name=names[grade.key], why=why)
        for grade in results.grades
        if not grade.override
        for why in grade.near_misses
    ]
