"""`judge grade`: a class, an appeal, or a student's own run of the visible tests."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.cli.output import progress_bar, say, show
from judge.language.translation import _, ngettext
from judge.support.machine import core_count
from judge.verdicts import Verdict

if TYPE_CHECKING:
    from judge.course.grading.output_folder import Graded, OutputFolder

_PATH = click.Path(path_type=Path)


@click.command("grade")
@click.argument("assignment_path", metavar="ASSIGNMENT")
@click.argument("submissions", type=_PATH)
@click.option("--out", type=_PATH, metavar="DIR", help="For the grades, feedback and report.")
@click.option(
    "--gradebook", type=_PATH, metavar="FILE", help="A Canvas or Moodle sheet to fill in a copy of."
)
@click.option(
    "--roster", type=_PATH, metavar="FILE", help="The class: ids, names, groups and extensions."
)
@click.option("--student", metavar="NAME", help="Replay one student, and show hidden tests too.")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="At once.  [default: one a core]"
)
@click.option("--fresh", is_flag=True, help="Run everything again, even if nothing has changed.")
@click.option(
    "--allow-unconfined", is_flag=True, help="Grade even if submissions could reach your files."
)
def command(
    assignment_path: str,
    submissions: Path,
    out: Path | None,
    gradebook: Path | None,
    roster: Path | None,
    student: str | None,
    jobs: int | None,
    fresh: bool,
    allow_unconfined: bool,
) -> int:
    """Grade a class's submissions.

    ASSIGNMENT is the folder that `judge new` wrote, or its TOML file. SUBMISSIONS is one file, a
    folder of files, a folder for each student, or the zip from Canvas or Moodle.

    A student runs the visible tests in the folder that was handed out: judge grade . starter.py
    """
    from judge.course.assignment import read_assignment
    from judge.course.grading.practice import practise
    from judge.course.report.feedback import feedback_text, full_text, shown_code

    assignment = read_assignment(assignment_path)
    if assignment.practice and not (out or student or gradebook or roster):
        grade = practise(assignment, submissions)
        show(feedback_text(assignment.title, grade).rstrip())
        return grade.verdict.exit_status

    # A student who practises need not wait for these.
    from judge.course.authoring.student_part import staleness_warnings
    from judge.course.grading.appeal import replay
    from judge.course.grading.classroom import Classroom
    from judge.course.grading.output_folder import OutputFolder
    from judge.course.grading.readiness import lookalike_warnings

    folder = OutputFolder(out) if out else None
    classroom = Classroom(assignment, submissions, out, gradebook, roster, allow_unconfined)
    for warning in (*staleness_warnings(assignment), *lookalike_warnings(assignment)):
        say(_("Warning: {warning}").format(warning=warning))
    if student or not folder:
        grade, code = replay(classroom, student, folder)
        show(f"{full_text(assignment.title, grade)}\n{shown_code(code)}".rstrip())
        return Verdict.IE.exit_status if grade.verdict == Verdict.IE else 0

    try:
        with progress_bar() as bar:
            graded = classroom.grade(folder, jobs or core_count(), fresh, bar)
    except KeyboardInterrupt:
        if fresh:
            say(_("Grading has stopped. To continue, run the command again without --fresh."))
        else:
            say(_("Grading has stopped. To continue, run the command again."))
        raise
    show("\n".join(map(str, [*_summary(graded), *_files(graded, folder)])))
    ungraded = any(grade.points is None for grade in graded.results.grades)
    return Verdict.IE.exit_status if ungraded else 0


def _summary(graded: "Graded") -> Iterator[object]:
    from judge.course.class_summary import summary_of
    from judge.course.grades import number
    from judge.course.report.attention import attention, probably_right
    from judge.course.report.grades_csv import distinct_names, same_code_text

    results, summary = graded.results, summary_of(graded.results)
    size = ngettext("{title}: {count:,} student.", "{title}: {count:,} students.", summary.students)
    yield size.format(title=results.title, count=summary.students)
    if summary.points:
        yield ngettext(
            "The mean is {mean} of {total} points, and {count:,} student has full points.",
            "The mean is {mean} of {total} points, and {count:,} students have full points.",
            summary.full_points,
        ).format(mean=summary.mean, total=number(results.max_points), count=summary.full_points)
    yield ngettext(
        "Tests were run for {count:,} submission.",
        "Tests were run for {count:,} submissions.",
        graded.ran,
    ).format(count=graded.ran)
    yield from attention(results)
    names = distinct_names(results.grades)
    yield from (same_code_text(same, names) for same in results.same_code)
    if zeros := probably_right(results):
        yield from _list(_("These answers earned nothing, but are probably right:"), zeros)


def _files(graded: "Graded", out: "OutputFolder") -> Iterator[str]:
    from judge.course.grades import number

    if graded.changes:
        lines = [
            f"{student}: {number(before) or '?'} -> {number(after) or '?'}, {why}"
            for student, before, after, why, _id in graded.changes
        ]
        heading = _("These grades have changed. They are also in {file}:")
        yield from _list(heading.format(file=out.changes), lines)
    if filled := graded.filled:
        heading = ngettext(
            "The gradebook {file} has {count:,} grade to import.",
            "The gradebook {file} has {count:,} grades to import.",
            filled.graded,
        )
        yield from _list(heading.format(file=out.gradebook, count=filled.graded), filled.remarks)
    elif out.outdated_gradebook.exists():
        heading = _("Do not import {file}, which is out of date. Pass --gradebook for a new one.")
        yield from _list(heading.format(file=out.outdated_gradebook), [])
    yield ""
    yield _("Grades:   {path}").format(path=out.grades)
    yield _("Feedback: {path}").format(path=out.feedback)
    yield _("Code:     {path}").format(path=out.code)
    yield _("Report:   {path}").format(path=out.report)
    for each in graded.standings:
        yield _("Ranking:  {path}").format(path=out.standings(each.final))


def _list(heading: str, items: Iterable[object]) -> list[str]:
    return ["", heading, *(f"  {item}" for item in items)]
