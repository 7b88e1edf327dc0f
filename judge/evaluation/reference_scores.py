"""A table of scores that must not drift. Columns are found by name, and others are kept."""

from dataclasses import dataclass, replace
from pathlib import Path

from judge.data.catalog import BUNDLED
from judge.data.options import ReadOptions
from judge.data.spreadsheet import csv_bytes, parse_number, read_records
from judge.evaluation.api import run_evaluation
from judge.harness.plan import Plan
from judge.runner.limits import Limits
from judge.support.errors import InputError, JudgeError
from judge.support.files import write_atomically
from judge.verdicts import Verdict

Row = dict[str, str]


@dataclass(frozen=True)
class Rerun:
    row: Row
    folder: Path
    """The table's, to which its paths are relative."""
    plan: Plan
    limits: Limits
    reading: ReadOptions

    def score(self) -> str:
        """The precision as the judge prints it, or the verdict if there is none."""
        name, reading = self.row["dataset"], self.reading
        dataset = name if name in BUNDLED else self.folder / name
        if reading.test:
            reading = replace(reading, test=str(self.folder / reading.test))
        submission = self.folder / self.row["submission"]
        result = run_evaluation(submission, dataset, self.plan, self.limits, reading, cores=1)
        if result.verdict == Verdict.IE:
            raise JudgeError(result.message)
        return str(result.verdict) if result.precision is None else f"{result.precision:.2f}"


def read_table(path: Path) -> list[Row]:
    rows = read_records(path, ("submission", "dataset", "score"))
    if not rows:
        raise InputError(f"{path} has no rows to verify")
    for row in rows:
        if not row["submission"] or not row["dataset"]:
            cells = ", ".join(filter(None, row.values()))
            raise InputError(f"{path}: the row {cells!r} needs a submission and a dataset")
    return rows


def write_table(path: Path, rows: list[Row]) -> None:
    write_atomically(path, csv_bytes([list(rows[0]), *(row.values() for row in rows)]))


def recorded_score(row: Row) -> str:
    """As the judge prints it, although a spreadsheet may have made `72,7` of `72.70`."""
    number = parse_number(row["score"])
    return row["score"].upper() if number is None else f"{number:.2f}"


def record_score(row: Row, score: str) -> None:
    row["score"] = score
    if "source" in row:
        row["source"] = "judge"  # Whoever vouched for the old score does not for this one.
