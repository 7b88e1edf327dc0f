"""What a student is told, and the same in full for a teacher who hears an appeal."""

from dataclasses import replace
from textwrap import indent

from judge.course.grades import Grade, Outcome, Score, number
from judge.diagnosis.report import VERDICT_NAMES
from judge.support.terminal import plain
from judge.verdicts import Verdict

NOT_GRADED = (
    "Not graded yet: the judge itself failed, which says nothing about your work. "
    "Tell your teacher."
)


def for_student(grade: Grade) -> Grade:
    """Everything that reaches a student goes through here. It names what is kept, not what goes."""
    return replace(grade, scores=tuple(map(_censored, grade.scores)), flags=())


def feedback_text(title: str, grade: Grade) -> str:
    return full_text(title, for_student(grade))


def full_text(title: str, grade: Grade) -> str:
    parts = [f"{title}: {grade.student}\n{overview(grade)}"]
    if not grade.problem:
        parts += [section(score) for score in grade.scores]
    return plain("\n\n".join(parts)) + "\n"


def comment_text(grade: Grade) -> str:
    """A paragraph for the gradebook."""
    shown = for_student(grade)
    sentences = [overview(shown).replace("\n", " ")]
    if not shown.problem:
        for score in shown.scores:
            summary = score.outcome.summary.rstrip(".")
            sentences.append(headline(score) + (f": {summary}." if summary else "."))
    return plain(" ".join(sentences))


def overview(grade: Grade) -> str:
    out_of = f"of {number(grade.max_points)} points"
    lines = [NOT_GRADED if grade.points is None else f"{number(grade.points)} {out_of}."]
    if grade.override:
        earned = "" if grade.earned is None else f" The tests gave {number(grade.earned)}."
        lines.append(f"Your teacher set this grade: {grade.override.reason.rstrip('.')}.{earned}")
    if grade.problem:
        lines.append(grade.problem)
    elif grade.file:
        lines.append(f"The file that counts is {grade.file}.")
    if grade.late:
        lines.append("It was handed in late.")
    return "\n".join([*lines, *grade.notes, *grade.flags])


def _verdict_text(score: Score) -> str:
    outcome = score.outcome
    if outcome.verdict is None:
        return "not run"
    precision = "" if outcome.precision is None else f", precision {outcome.precision:.2f}"
    name = "" if outcome.details else f" ({VERDICT_NAMES[outcome.verdict]})"  # Details have it.
    return f"{outcome.verdict}{name}{precision}"


def explanation(score: Score) -> str:
    parts = [score.outcome.details]
    if score.waits_for and score.test.max_points:
        parts.append(
            f"This test earns its points only with a pass in {', '.join(score.waits_for)}."
        )
    elif score.points and score.outcome.verdict != Verdict.OK:
        parts.append("This mistake earns partial credit.")
    if score.outcome.output:
        parts.append(f"It printed:\n{indent(score.outcome.output, '  ')}")
    return "\n".join(filter(None, parts))


def section(score: Score) -> str:
    return f"{headline(score)}\n{indent(explanation(score), '    ')}".rstrip()


def headline(score: Score) -> str:
    test = score.test
    points = f"{number(score.points) or '?'} of {number(test.max_points)} points"
    return f"{test.name}{' (hidden)' * test.hidden}: {points}, {_verdict_text(score)}"


def _censored(score: Score) -> Score:
    if not score.test.hidden:
        return score
    precision = score.outcome.precision if score.test.shows_precision else None
    return replace(score, outcome=Outcome(score.outcome.verdict, precision))
