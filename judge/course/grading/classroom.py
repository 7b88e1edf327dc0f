"""Grading a class from start to finish."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.assignment.schema import blamed_on
from judge.course.authoring.student_part import refuse_to_hand_out
from judge.course.gradebook.fill import Filled, Mark, open_gradebook
from judge.course.grades import Grade, Override, Results
from judge.course.grading.batch import Batch
from judge.course.grading.changes import find_changes
from judge.course.grading.fingerprints import fingerprints
from judge.course.grading.folder import Graded, OutputFolder
from judge.course.grading.overrides import Overrides, override_records, read_overrides
from judge.course.grading.ranking import Ranking
from judge.course.grading.readiness import require_confinement, require_full_marks, require_packages
from judge.course.grading.same_code import ClassCode
from judge.course.grading.scoring import JudgedAttempt, extension_of, heading, make_grade
from judge.course.grading.store import Store, open_store
from judge.course.handins import Directory, Handin, Student, open_download, read_roster
from judge.course.report.feedback import comment_text
from judge.runner.confinement.status import available_confinement
from judge.support.errors import InputError
from judge.support.options import option


class Classroom:
    """An assignment and its hand-ins, which are safe to run once this has been made."""

    def __init__(
        self,
        assignment: Assignment,
        submissions: Path,
        out: Path | None = None,
        gradebook: Path | None = None,
        roster: Path | None = None,
        allow_unconfined: bool = False,
    ) -> None:
        self.assignment, self._has_roster = assignment, roster is not None
        require_packages(assignment)
        if out and out.resolve() == submissions.resolve():
            raise InputError(f"{option('out')} must not be the folder of submissions itself")
        if out:
            refuse_to_hand_out(assignment, out)
        self._gradebook = None
        if gradebook:
            title, max_points = assignment.title, assignment.max_points
            self._gradebook = open_gradebook(gradebook, title=title, max_points=max_points)
        private = [path for path in (out, gradebook, roster) if path]
        self.download = open_download(
            submissions,
            roster=read_roster(roster) if roster else (),
            gradebook=self._gradebook,
            handed_out=assignment.handed_out,
            ignore=[*private, assignment.folder, assignment.path],
        )
        if not allow_unconfined:
            require_confinement(assignment, [submissions, *private])

    def grade(
        self, out: OutputFolder, jobs: int, fresh: bool, on_progress: Callable[[float], None]
    ) -> Graded:
        assignment, handins = self.assignment, self.download.handins
        confinement = available_confinement()
        digests = fingerprints(assignment, confinement)
        out.make()
        with open_store(out.path) as store:
            last = out.last_results()
            self._checked_overrides(out, store, last)
            if fresh:
                store.clear()
            batch = Batch(assignment, store, digests["judge"])
            require_full_marks(assignment, batch.judge_work)
            judged = batch.judge(handins, jobs, on_progress)
            # Again, since the teacher may have been at work too.
            students, grades = self._grades(judged, self._checked_overrides(out, store, last))
            standings = {}
            if assignment.leaderboard:
                entrants = [[member.key for member in handin.members] for handin in handins]
                ranking = Ranking(assignment, entrants, out.pseudonym_secret())
                standings = ranking.standings(grades, store, digests["judge"], jobs)
                grades = ranking.with_pseudonyms(grades)
            code = ClassCode(assignment, store, digests["judge"])
            code.read(handins, grades, batch)
            results = Results(
                title=assignment.title,
                tests=tuple(map(heading, assignment.tests)),
                grades=tuple(grades.values()),
                leaderboard=assignment.settings.get("leaderboard"),
                confinement=confinement,
                fingerprints=digests,
                same_code=code.same_code(),
                remarks=(*self.download.remarks, *self._remarks_on_time()),
            )
            changes = find_changes(last, results) if last else []
            graded = Graded(
                results, len(batch.ran), changes, self._filled(students, grades), standings
            )
            out.write(store, graded, last, code.files_of)
        return graded

    def find(self, name: str, last: Results | None = None) -> Student:
        """With no roster, someone who was graded here before will do."""
        directory = self.download.directory
        if found := directory.find(name):
            return found
        earlier = [
            Student(key=grade.key, name=grade.student, platform_id=grade.platform_id)
            for grade in (last.grades if last and not self._has_roster else ())
        ]
        if found := Directory(earlier).find(name):
            return directory.find(found.key) or found
        try:
            return directory.require(name)
        except InputError as error:
            hint = "" if self._gradebook else " (for a name in the gradebook, pass that too)"
            raise InputError(f"{error}{hint}") from None

    def overrides(self, out: OutputFolder | None, last: Results | None) -> Overrides:
        """The output folder's, over those that came with the server's download."""
        before = {grade.key: grade for grade in last.grades} if last else {}
        overrides: Overrides = {}
        for source in filter(None, [self.download.overrides, out.overrides if out else None]):
            records = override_records(source)
            with blamed_on(source if isinstance(source, Path) else "the download's overrides"):
                find = partial(self.find, last=last)
                overrides |= read_overrides(records, self.assignment.max_points, find, before)
        return overrides

    def grade_of(
        self,
        student: Student,
        handin: Handin,
        attempts: Sequence[JudgedAttempt],
        override: Override | None,
    ) -> Grade:
        extension = extension_of(self.assignment, handin.members)
        grade = make_grade(self.assignment, student, attempts, extension, override)
        return replace(grade, flags=(*handin.flags, *grade.flags))

    def _checked_overrides(
        self, out: OutputFolder, store: Store, last: Results | None
    ) -> Overrides:
        overrides = self.overrides(out, last)
        points = {
            grade.key: replace(grade, override=overrides[grade.key][1]).points
            for grade in (last.grades if last else ())
            if grade.key in overrides
        }
        out.refuse_to_lose_edits(store, last, points)
        return overrides

    def _grades(
        self, judged: Sequence[Sequence[JudgedAttempt]], overrides: Overrides
    ) -> tuple[list[Student], dict[str, Grade]]:
        given = {key: override for key, (_, override) in overrides.items()}
        graded = {
            member.key: (member, self.grade_of(member, handin, attempts, given.get(member.key)))
            for handin, attempts in zip(self.download.handins, judged, strict=True)
            for member in handin.members
        }
        for student in [*self.download.absent, *(student for student, _ in overrides.values())]:
            if student.key not in graded:
                grade = make_grade(self.assignment, student, [], override=given.get(student.key))
                graded[student.key] = student, grade
        pairs = sorted(graded.values(), key=lambda pair: (pair[0].name.casefold(), pair[0].key))
        return [student for student, _ in pairs], {grade.key: grade for _, grade in pairs}

    def _filled(self, students: Sequence[Student], grades: dict[str, Grade]) -> Filled | None:
        """Whoever handed in nothing gets no mark, since a file that fits nobody may be theirs."""
        marks = (
            Mark(student, grade.points, comment_text(grade))
            for student, grade in zip(students, grades.values(), strict=True)
            if grade.attempt or grade.override
        )
        return self._gradebook.fill(list(marks)) if self._gradebook else None

    def _remarks_on_time(self) -> list[str]:
        handins = self.download.handins
        is_dated = any(a.time or a.late for handin in handins for a in handin.attempts)
        is_canvas = any(m.platform == "canvas" for handin in handins for m in handin.members)
        if self.assignment.deadline.days is None or is_dated or is_canvas:
            return []
        return ["Nothing here says that any work was late, so nobody is charged for lateness."]
