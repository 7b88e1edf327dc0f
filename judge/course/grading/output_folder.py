"""The output folder of `judge grade`."""

import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from judge.course.assignment.model import digest
from judge.course.contest import Standings, standings_page
from judge.course.gradebook.fill import Filled
from judge.course.grades import Override, Results, number
from judge.course.grading.changes import Change
from judge.course.grading.earlier_table import earlier_table
from judge.course.grading.edits import refuse_to_lose_edits
from judge.course.grading.overrides import overrides_csv
from judge.course.grading.store import Store
from judge.course.report.feedback import feedback_text
from judge.course.report.grades_csv import Rows, table
from judge.course.report.grades_page import grades_page
from judge.course.report.results_json import read_results, results_text, written_reasons
from judge.course.students import Student
from judge.language.translation import languages, speaking
from judge.messages import Message
from judge.sheets.spreadsheet import csv_bytes
from judge.support.errors import InputError
from judge.support.files import write_atomically
from judge.support.spelling import option

_TABLES_KEY = "tables"


@dataclass(frozen=True)
class Graded:
    results: Results
    ran: int
    """How many hand-ins had a test to run. The outcomes of the others were stored."""
    changes: list[Change]
    filled: Filled | None
    standings: list[Standings]
    """The public ones, and then the final ones, where there are such."""


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.grades = path / "grades.csv"
        self.results = path / "results.json"
        self.report = path / "report.html"
        self.feedback = path / "feedback"
        self.code = path / "code"
        self.overrides = path / "overrides.csv"
        self.late_days = path / "late-days.csv"
        self.changes = path / "changes.csv"
        self.gradebook = path / "gradebook-filled.csv"
        self.outdated_gradebook = path / "gradebook-outdated.csv"

    def standings(self, final: bool) -> Path:
        return self.path / ("standings-final.html" if final else "standings.html")

    def make(self) -> None:
        """Grades are private, and without Landlock only permissions keep submissions out."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            why = Message("grading.cannot_make_folder", path=self.path, reason=error.strerror)
            raise InputError(why) from None

    def last_results(self) -> Results | None:
        try:
            return read_results(self.results)
        except FileNotFoundError:
            return None
        except OSError as error:
            why = Message("grading.results_unreadable", path=self.results, reason=error.strerror)
        except InputError as error:
            why = error.message
        raise InputError(Message.joined(why, Message("grading.move_results", option=option("out"))))

    def refuse_to_lose_edits(
        self, store: Store, last: Results | None, overrides: Mapping[Student, Override]
    ) -> None:
        written = store.get(_TABLES_KEY, list[Rows]) or (self._tables(last) if last else [])
        grades = {grade.key: grade for grade in last.grades} if last else {}
        overridden = {
            grades[student.key].id or student.key: replace(
                grades[student.key], override=override
            ).points
            for student, override in overrides.items()
            if student.key in grades
        }
        refuse_to_lose_edits(self.grades, written, overridden, self.overrides)

    def pseudonym_secret(self) -> str:
        """Kept, so that a regrade leaves everybody's pseudonym as it was."""
        path = self.path / ".pseudonym-secret"
        if not path.exists():
            write_atomically(path, secrets.token_hex())
        return path.read_bytes().strip().hex()

    def write(
        self,
        store: Store,
        graded: Graded,
        last: Results | None,
        code_of: Callable[[str], dict[str, str]],
        language: str,
    ) -> None:
        """`results.json` goes last: until it is written, a rerun finds the same changes again.

        What students get is in `language`.
        """
        results, changes, filled = graded.results, graded.changes, graded.filled
        rows = table(results)
        # Whenever the judge is killed, grades.csv is one of the tables in the store.
        store.put({_TABLES_KEY: [rows, *(store.get(_TABLES_KEY, list[Rows]) or [])]})
        _update(self.grades, csv_bytes(rows))
        store.put({_TABLES_KEY: [rows]})

        with speaking(language):
            self._write_feedback(results, last)
            self._write_standings(results.title, graded.standings)
        self._write_code(results, last, code_of)
        ranking = graded.standings[-1] if graded.standings else None
        page = grades_page(
            results, list(map(str, filled.remarks)) if filled else [], code_of, ranking
        )
        _update(self.report, page.encode())
        if not self.overrides.exists():
            write_atomically(self.overrides, overrides_csv())
        if changes:
            lines = [(c.student, number(c.before), number(c.after), c.why, c.id) for c in changes]
            _update(self.changes, csv_bytes([Change._fields, *lines]))
        if filled:
            _update(self.gradebook, filled.data)
            self.outdated_gradebook.unlink(missing_ok=True)
        elif changes and self.gradebook.exists():
            self.gradebook.replace(self.outdated_gradebook)
        _update(self.results, results_text(results).encode())

    def _tables(self, last: Results) -> list[Rows]:
        """What `grades.csv` said, if the store is gone: as we write it, or as 0.2.0 did."""
        tables = [earlier_table(last, written_reasons(self.results))]
        for language in languages():
            with speaking(language):
                tables.append(table(last))
        return tables

    def _write_standings(self, title: str, standings: Sequence[Standings]) -> None:
        for each in standings:
            _update(self.standings(each.final), standings_page(title, each).encode())
        for final in {False, True} - {each.final for each in standings}:
            self.standings(final).unlink(missing_ok=True)

    def _write_feedback(self, results: Results, last: Results | None) -> None:
        grades = {grade.key: grade for grade in results.grades}
        for grade in last.grades if last else ():
            if grade.key not in grades:
                (self.feedback / Path(f"{grade.key}.txt").name).unlink(missing_ok=True)
        for key, grade in grades.items():
            _update(self.feedback / f"{key}.txt", feedback_text(results.title, grade).encode())

    def _write_code(
        self, results: Results, last: Results | None, code_of: Callable[[str], dict[str, str]]
    ) -> None:
        """A folder for each student, as MOSS and JPlag take them."""
        for key in {grade.key for grade in (*results.grades, *(last.grades if last else ()))}:
            folder, written = self.code / Path(key).name, set()
            for name, text in code_of(key).items():
                written.add(path := folder / _file_name(name))
                _update(path, text.encode())
            for outdated in set(folder.glob("*")) - written:
                outdated.unlink()


def _file_name(name: str) -> str:
    """A student's own name for a file may be one that no disk takes. A notebook is its code."""
    name = re.sub(r"\.ipynb$", ".ipynb.py", name, flags=re.IGNORECASE)
    safe = re.sub(r"[^\w.-]", "_", name)[-50:].lstrip(".")
    return safe if safe == name else f"{digest(name)[:6]}-{safe}"


def _update(path: Path, data: bytes) -> None:
    """A file that has not changed keeps its time, and may stay open in a spreadsheet."""
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    write_atomically(path, data)
