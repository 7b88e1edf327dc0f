"""What a student is told, and the same in full for a teacher who hears an appeal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from textwrap import indent

from judge.course.grades import Grade, Outcome, Score, number
from judge.language.sentences import listed
from judge.language.translation import _, ngettext
from judge.messages import Message
from judge.support.terminal import plain, printable
from judge.verdicts import Verdict
from judge.verdicts.fault_text import cause_text, verdict_text

NOT_GRADED = Message("results.not_graded")
_CODE_CHARACTERS_SHOWN = 12_000


def feedback_text(title: str, grade: Grade) -> str:
    return full_text(title, for_student(grade))


def for_student(grade: Grade) -> Grade:
    """Everything that reaches a student goes through here."""
    return replace(grade, scores=tuple(map(_censored, grade.scores)), flags=())


def full_text(title: str, grade: Grade) -> str:
    heading = _("{assignment}: {student}").format(assignment=title, student=grade.student)
    return plain(f"{heading}\n{grade_text(grade)}\n")


def grade_text(grade: Grade) -> str:
    sections = [] if grade.problem else map(section, _without_repeats(grade.scores))
    return "\n\n".join([overview(grade), *sections])


def shown_code(files: Mapping[str, str]) -> str:
    text = "\n\n".join(f"--- {name} ---\n{code.rstrip()}" for name, code in files.items())
    if len(text) <= _CODE_CHARACTERS_SHOWN:
        return text
    return text[:_CODE_CHARACTERS_SHOWN] + "\n" + _("[The rest is in the folder code/.]")


def comment_text(grade: Grade) -> str:
    """A paragraph for the gradebook."""
    shown = for_student(grade)
    sentences: list[object] = [overview(shown)]
    for score in () if shown.problem else shown.scores:
        sentences += filter(None, [headline(score), score.outcome.summary])
    return printable(listed(sentences, "sentences"))


def overview(grade: Grade) -> str:
    """The first line has the total."""
    lines: list[object] = [_total(grade), _override(grade), _when(grade), penalty_text(grade)]
    if grade.group and grade.attempt:
        lines.append(_("This is the work of the group {group}.").format(group=grade.group))
    if grade.attempts > 1:
        counts = _("Attempt {number} of {count} counts.")
        lines.append(counts.format(number=grade.attempt, count=grade.attempts))
    if grade.problem:
        lines.append(grade.problem)
    elif grade.file:
        lines.append(_("The judge graded {file}.").format(file=grade.file))
    lines += [*grade.notes, *grade.flags, *grade.near_misses]
    return "\n".join(str(line) for line in lines if line)


def section(score: Score) -> str:
    return f"{headline(score)}\n{indent(explanation(score), '    ')}".rstrip()


def headline(score: Score) -> str:
    """A test whose points are withheld is never called OK."""
    test, outcome = score.test, score.outcome
    if outcome.is_undecided:
        status = _("not decided yet")
    elif outcome.verdict is None:
        status = _("not run")
    elif outcome.verdict == Verdict.OK and score.waits_for:
        status = _("needs a pass in {tests}").format(tests=listed(score.waits_for))
    else:
        status = verdict_text(outcome.verdict)
    if outcome.precision is None:
        line = _("{test}: {points} of {total} points, {status}.")
    else:
        line = _("{test}: {points} of {total} points, {status}, precision {precision:.2f}.")
    return line.format(
        test=_("{test} (hidden)").format(test=test.name) if test.hidden else test.name,
        points=number(score.points) or "?",
        total=number(test.max_points),
        status=status,
        precision=outcome.precision,
    )


def explanation(score: Score) -> str:
    outcome = score.outcome
    lines = [outcome_text(outcome)]
    if score.waits_for and outcome.verdict != Verdict.OK and not outcome.fault:
        lines.append(needs_text(score))
    elif score.points and outcome.verdict != Verdict.OK:
        lines.append(_("An answer with this mistake earns part of the points."))
    if outcome.output:
        lines += [_("The code printed:"), indent(outcome.output, "  ")]
    return "\n".join(filter(None, lines))


def outcome_text(outcome: Outcome) -> str:
    cause = [cause_text(outcome.fault, outcome.counterexample)] if outcome.fault else []
    return listed([*cause, *outcome.notes, *outcome.staff_notes], "lines")


def needs_text(score: Score) -> str:
    if score.outcome.verdict:
        sentence = _("This test earns points after you pass {tests}.")
    else:
        sentence = _("This test runs after you pass {tests}.")
    return sentence.format(tests=listed(score.waits_for))


def penalty_text(grade: Grade) -> str:
    if grade.lacks_late_days:
        return str(grade.why_no_points or "")
    if not grade.penalty_percent or grade.earned is None:
        return ""
    return ngettext(
        "The work is {days} day late, so it loses {percent}%: {before} points become {after}.",
        "The work is {days} days late, so it loses {percent}%: {before} points become {after}.",
        grade.days_late,
    ).format(
        days=grade.days_late,
        percent=number(grade.penalty_percent),
        before=number(grade.before_penalty),
        after=number(grade.earned),
    )


def _without_repeats(scores: Sequence[Score]) -> Iterator[Score]:
    """A test that waits for another need not show the same counterexample again."""
    for place, score in enumerate(scores):
        shown = score.outcome.counterexample
        if (
            shown
            and score.waits_for
            and shown in [s.outcome.counterexample for s in scores[:place]]
        ):
            score = replace(score, outcome=replace(score.outcome, fault=None))
        yield score


def _total(grade: Grade) -> str:
    if grade.before_penalty is None and grade.points is None:
        return str(NOT_GRADED)
    if grade.points is None:
        return _("Your teacher has not set this grade yet.")
    if grade.open_scores and not grade.override:
        line = _("{points} of {total} points so far. These tests are decided later: {tests}.")
    else:
        line = _("{points} of {total} points.")
    tests = listed([score.test.name for score in grade.open_scores])
    return line.format(points=number(grade.points), total=number(grade.max_points), tests=tests)


def _override(grade: Grade) -> str:
    if not (override := grade.override):
        return ""
    if override.relative:
        line = _("Your teacher changed this grade by {change}, for this reason: {reason}")
    else:
        line = _("Your teacher set this grade, for this reason: {reason}")
    lines = [line.format(change=override.text, reason=override.reason)]
    if grade.earned is not None:
        without = _("Without that change, the grade is {points}.")
        lines.append(without.format(points=number(grade.earned)))
    return "\n".join(lines)


def _when(grade: Grade) -> str:
    if not grade.handed_in:
        return _("The work was submitted late.") if grade.late else ""
    if grade.late:
        return _("The work was submitted late, on {time}.").format(time=grade.handed_in)
    return _("The work was submitted on {time}.").format(time=grade.handed_in)


def _censored(score: Score) -> Score:
    """Of a hidden test, this names what is kept rather than what goes."""
    if not score.test.hidden:
        return replace(score, outcome=replace(score.outcome, near_miss=None, staff_notes=()))
    precision = score.outcome.precision if score.test.shows_precision else None
    return replace(score, outcome=Outcome(score.outcome.verdict, precision))
