"""Grading a class from start to finish."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.assignment.keys import blamed_on
from judge.course.gradebook.fill import Filled, Gradebook, Mark, open_gradebook
from judge.course.grades import Grade, Override, Results
from judge.course.grading.batch import Batch
from judge.course.grading.fingerprints import Fingerprints
from judge.course.grading.folder import OutputFolder
from judge.course.grading.moves import Move, find_moves
from judge.course.grading.overrides import assign_overrides, read_overrides
from judge.course.grading.readiness import require_confinement, require_full_marks, require_packages
from judge.course.grading.scoring import heading, make_grade
from judge.course.grading.store import open_store
from judge.course.handins import Handin, Student, Work, collect
from judge.course.report.feedback import comment_text
from judge.course.student_part import refuse_to_hand_out
from judge.runner.confinement.status import available_confinement
from judge.support.errors import InputError

_NOTHING = Work(reason="Nothing was handed in.")

Overrides = dict[str, tuple[Student, Override]]


@dataclass(frozen=True)
class Graded:
    results: Results
    ran: int
    """How many hand-ins had a test to run. The outcomes of the others were stored."""
    moves: list[Move]
    filled: Filled | None


class Classroom:
    """An assignment and its hand-ins, which are safe to run once this has been made."""

    def __init__(
        self,
        assignment: Assignment,
        submissions: Path,
        out: Path | None,
        gradebook: Path | None,
        allow_unconfined: bool,
    ) -> None:
        self.assignment = assignment
        require_packages(assignment)
        private = [path for path in (out, gradebook) if path]
        if out and out.resolve() == submissions.resolve():
            raise InputError("--out must not be the folder of submissions itself")
        if out:
            refuse_to_hand_out(assignment, out)
        self.gradebook: Gradebook | None = None
        if gradebook:
            title, max_points = assignment.title, assignment.max_points
            self.gradebook = open_gradebook(gradebook, title=title, max_points=max_points)
        ours = [*private, assignment.folder, assignment.path]
        self.handins: list[Handin] = collect(
            submissions, handed_out=assignment.handed_out, ignore=ours
        )
        if not allow_unconfined:
            require_confinement(assignment, [submissions, *private])

    def grade(
        self, out: OutputFolder, jobs: int, fresh: bool, on_progress: Callable[[float], None]
    ) -> Graded:
        assignment, guards = self.assignment, available_confinement()
        fingerprints = Fingerprints(assignment, guards)
        out.make()
        with open_store(out.path) as store:
            last = out.last_results()

            def checked_overrides() -> Overrides:
                overrides = self.overrides(out, last)
                points = {key: override.points for key, (_, override) in overrides.items()}
                out.refuse_to_lose_edits(store, last, points)
                return overrides

            checked_overrides()
            if fresh:
                store.clear()
            batch = Batch(assignment, fingerprints, store)
            require_full_marks(assignment, batch.examine)
            grades = batch.grade(self.handins, jobs, on_progress)

            overrides = checked_overrides()  # Again, since the teacher may have been at work too.
            students, grades = self._adjusted(grades, overrides)
            results = Results(
                title=assignment.title,
                tests=tuple(map(heading, assignment.tests)),
                grades=tuple(grades),
                leaderboard=assignment.leaderboard,
                confinement=guards,
                fingerprints=fingerprints.parts,
            )
            moves = find_moves(last, results) if last else []
            filled = self._filled(students, grades)
            out.write(store, results, last, moves, filled)
        return Graded(results, len(batch.ran), moves, filled)

    def overrides(self, out: OutputFolder, last: Results | None) -> Overrides:
        typed = read_overrides(out.overrides, self.assignment.max_points)
        earlier = [
            Student(key=grade.key, name=grade.student, platform_id=grade.platform_id)
            for grade in (last.grades if last else ())
        ]
        with blamed_on(out.overrides):
            return assign_overrides(typed, self.handins, self.gradebook, earlier)

    def _adjusted(
        self, grades: Sequence[Grade], overrides: Overrides
    ) -> tuple[list[Student], list[Grade]]:
        """Add what the hand-ins do not say: the overrides, and who the gradebook calls late."""
        by_key = {grade.key: grade for grade in grades}
        students: list[Student] = list(self.handins)
        for key in self.gradebook.late_keys(students) if self.gradebook else ():
            by_key[key] = replace(by_key[key], late=True)
        for key, (student, override) in overrides.items():
            if key not in by_key:
                students.append(student)
                by_key[key] = make_grade(self.assignment, student, _NOTHING, {})
            by_key[key] = replace(by_key[key], override=override)
        return students, list(by_key.values())

    def _filled(self, students: Sequence[Student], grades: Sequence[Grade]) -> Filled | None:
        if self.gradebook is None:
            return None
        pairs = zip(students, grades, strict=True)
        return self.gradebook.fill([Mark(s, g.points, comment_text(g)) for s, g in pairs])
