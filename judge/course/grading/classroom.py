"""Grading a class from start to finish."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.course.assignment import Assignment
from judge.course.authoring.student_part import refuse_to_hand_out
from judge.course.gradebook.fill import Filled, SheetGrade, open_gradebook
from judge.course.grades import Grade, Override, Results
from judge.course.grading.batch import Batch
from judge.course.grading.changes import find_changes
from judge.course.grading.fingerprints import fingerprints
from judge.course.grading.late_days import ask_for_late_days, read_late_days, with_late_days
from judge.course.grading.output_folder import Graded, OutputFolder
from judge.course.grading.overrides import read_overrides
from judge.course.grading.ranking import rank, with_pseudonyms
from judge.course.grading.readiness import require_confinement, require_full_marks, require_packages
from judge.course.grading.same_code import ClassCode
from judge.course.grading.scoring import (
    JudgedAttempt,
    extension_of,
    heading,
    make_grade,
    with_override,
)
from judge.course.grading.store import open_store
from judge.course.handins import Handin, Student, open_download, read_roster
from judge.course.report.feedback import comment_text
from judge.course.student_lookup import Directory
from judge.course.students import name_order
from judge.language.translation import speaking
from judge.messages import Message
from judge.runner.confinement.status import available_confinement
from judge.support.errors import InputError
from judge.support.spelling import option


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
            raise InputError(Message("grading.out_is_submissions", option=option("out")))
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
            title=assignment.title,
            deadline=assignment.deadline,
        )
        if out and (days := read_late_days(OutputFolder(out).late_days)):
            dated = [with_late_days(assignment, each, days) for each in self.download.handins]
            self.download = replace(self.download, handins=dated)
        if not allow_unconfined:
            require_confinement(assignment, [submissions, *private])

    def grade(
        self, out: OutputFolder, jobs: int, fresh: bool, on_progress: Callable[[float], None]
    ) -> Graded:
        """Judge whatever the folder has no outcome for, and write everything to it."""
        assignment, handins = self.assignment, self.download.handins
        confinement = available_confinement()
        digests = fingerprints(assignment, confinement)
        out.make()
        with open_store(out.path, digests["judge"]) as store:
            last = out.last_results()
            out.refuse_to_lose_edits(store, last, self.overrides(out, last))
            if fresh:
                store.clear()
            batch = Batch(assignment, store)
            require_full_marks(assignment, batch.judge_work)
            judged = batch.judge(handins, jobs, on_progress)

            grades, standings = self._grades(judged), []
            # The teacher may have been at work meanwhile.
            overrides = self.overrides(out, last, grades)
            out.refuse_to_lose_edits(store, last, overrides)
            grades = self._overridden(grades, overrides)
            if assignment.leaderboard:
                secret = out.pseudonym_secret()
                standings = rank(assignment, handins, grades, secret, store, jobs)
                grades = with_pseudonyms(handins, grades, secret)
            code = ClassCode(assignment, store, handins, grades)

            results = Results(
                title=assignment.title,
                tests=tuple(map(heading, assignment.tests)),
                grades=tuple(grades.values()),
                leaderboard=assignment.settings.get("leaderboard"),
                confinement=confinement,
                fingerprints=digests,
                same_code=code.same_code(),
                remarks=(
                    *self.download.remarks,
                    *self._remark_on_attempts(),
                    *self._ask_for_late_days(out, grades),
                ),
            )
            changes = find_changes(last, results) if last else []
            graded = Graded(results, len(batch.ran), changes, self._filled(grades), standings)
            out.write(store, graded, last, code.files_of, assignment.language)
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
            hint = None if self._gradebook else Message("grading.name_in_gradebook")
            raise InputError(Message.joined(error.message, hint)) from None

    def overrides(
        self,
        out: OutputFolder | None,
        last: Results | None,
        grades: Mapping[Student, Grade] | None = None,
    ) -> dict[Student, Override]:
        """The output folder's, over those that came with the server's download."""
        own = out.overrides if out and out.overrides.exists() else None
        find, total = partial(self.find, last=last), self.assignment.max_points
        overrides: dict[Student, Override] = {}
        for source in filter(None, [self.download.overrides, own]):
            overrides |= read_overrides(source, total, find, last, grades or {})
        return overrides

    def grade_of(
        self, student: Student, handin: Handin, attempts: Sequence[JudgedAttempt]
    ) -> Grade:
        """Before any override."""
        assignment, flags = self.assignment, list(handin.flags)
        grade = make_grade(assignment, student, attempts, extension_of(assignment, handin.members))
        counted = handin.attempts[grade.attempt - 1]
        if counted.late_name and not counted.late:  # Moodle's worksheet does not list it.
            grade = replace(grade, lacks_late_days=True)
        could_rise = assignment.counts == "best" and grade.earned != grade.max_points
        if could_rise and handin.lacks_attempts:
            flags.append(Message("download.best_needs_history"))
        return replace(grade, flags=(*flags, *grade.flags))

    def _grades(self, judged: Sequence[Sequence[JudgedAttempt]]) -> dict[Student, Grade]:
        grades = {each: make_grade(self.assignment, each, []) for each in self.download.absent}
        for handin, attempts in zip(self.download.handins, judged, strict=True):
            grades |= {each: self.grade_of(each, handin, attempts) for each in handin.members}
        return grades

    def _overridden(
        self, grades: Mapping[Student, Grade], overrides: Mapping[Student, Override]
    ) -> dict[Student, Grade]:
        """In the order of their names. An override may be for somebody who has no grade yet."""
        everyone = {each: make_grade(self.assignment, each, []) for each in overrides} | {**grades}
        return {
            student: with_override(everyone[student], overrides.get(student))
            for student in sorted(everyone, key=name_order)
        }

    def _remark_on_attempts(self) -> list[Message]:
        sent = (attempt for handin in self.download.handins for attempt in handin.attempts)
        cannot_count = self.assignment.attempts and any(attempt.platform for attempt in sent)
        return [Message("download.limit_needs_history")] if cannot_count else []

    def _ask_for_late_days(
        self, out: OutputFolder, grades: Mapping[Student, Grade]
    ) -> list[Message]:
        undated = {
            handin.attempts[grade.attempt - 1].late_name: grade.student
            for handin in self.download.handins
            for grade in (grades[member] for member in handin.members)
            if grade.lacks_late_days and grade.points is None
        }
        ask_for_late_days(out.late_days, undated)
        return [Message("grading.give_late_days", file=out.late_days)] if undated else []

    def _filled(self, grades: Mapping[Student, Grade]) -> Filled | None:
        """Whoever handed in nothing gets no grade, since a file that fits nobody may be theirs."""
        if self._gradebook is None:
            return None
        given = {s: grade for s, grade in grades.items() if grade.attempt or grade.override}
        with speaking(self.assignment.language):
            return self._gradebook.fill(
                [SheetGrade.of(s, g, comment_text(g)) for s, g in given.items()]
            )
