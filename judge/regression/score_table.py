"""The file of reference scores. A change to it leaves every other byte as it was."""

import re
from dataclasses import dataclass
from pathlib import Path

from judge.messages import Message
from judge.sheets.content import WORKBOOK_SIGNATURES
from judge.sheets.delimited import cell_spans, split_text
from judge.sheets.spreadsheet import csv_separator, parse_number, read_records
from judge.support.encoding import encoding_of
from judge.support.errors import InputError
from judge.support.files import write_atomically

DEFAULT_TABLE = Path("reference_scores.csv")
CHECK = "check"
"""Stands in place of a dataset in a row that pins `judge check`."""

_HEADER = "submission,dataset,options,score\n"


@dataclass(frozen=True)
class ReferenceScore:
    submission: str
    dataset: str
    options: str
    score: str
    """A precision as the judge prints it, or a verdict. Empty if there is none yet."""

    @property
    def description(self) -> Message:
        if self.dataset == CHECK:
            row = Message("regression.check", submission=self.submission)
        else:
            row = Message("regression.run", submission=self.submission, dataset=self.dataset)
        if self.options:
            return Message("regression.with_options", row=row, options=self.options)
        return row

    def __str__(self) -> str:
        return str(self.description)


def read_rows(path: Path) -> list[ReferenceScore]:
    rows = []
    for record in read_records(path, ("submission", "dataset", "score")):
        if not record["submission"] or not record["dataset"]:
            cells = ", ".join(filter(None, record.values()))
            raise InputError(Message("regression.incomplete_row", table=path, cells=cells))
        number = parse_number(record["score"])  # A spreadsheet may have made 72,7 of 72.70.
        score = record["score"].upper() if number is None else f"{number:.2f}"
        rows.append(
            ReferenceScore(
                record["submission"], record["dataset"], record.get("options", ""), score
            )
        )
    return rows


def write_scores(path: Path, scores: dict[ReferenceScore, str]) -> set[ReferenceScore]:
    """Give the rows that were found. The table may have been edited while they ran."""
    file = _File(path)
    column = file.header.index("score")
    for row, cells in reversed(file.rows):
        if not (score := scores.get(row)):
            continue
        if column >= len(cells):
            start = end = cells[-1][1]
            new = file.separator * (column + 1 - len(cells)) + score
        else:
            start, end = cells[column]
            old = file.text[start:end]
            score = score.replace(".", ",") if "," in old else score
            new = re.sub(r'[^" ]+|(?<=")(?=")|$', score, old, count=1)  # Within quotes and padding.
        file.text = file.text[:start] + new + file.text[end:]
    file.save()
    return scores.keys() & {row for row, _cells in file.rows}


def append_row(path: Path, row: ReferenceScore) -> None:
    """Makes the table if there is none."""
    if not path.exists() or not path.stat().st_size:
        write_atomically(path, _HEADER)
    file = _File(path)
    if row.options and "options" not in file.header:
        raise InputError(Message("regression.no_options_column", table=path))
    line = file.separator.join(file.quoted(vars(row).get(name, "")) for name in file.header)
    line_end = match[0] if (match := re.search(r"\r\n|\r|\n", file.text)) else "\n"
    file.text += ("" if file.text.endswith(line_end) else line_end) + line + line_end
    file.save()


class _File:
    """The table's text, and where each cell is in it."""

    def __init__(self, path: Path) -> None:
        rows, data = read_rows(path), path.read_bytes()
        if data.startswith(WORKBOOK_SIGNATURES):
            raise InputError(Message("regression.not_csv", table=path))
        self._path, self._encoding = path, encoding_of(data).replace("ascii", "utf-8")
        self.text = data.decode(self._encoding, "surrogateescape")
        self.separator = csv_separator(re.sub("\r\n?", "\n", self.text))

        grid = split_text(str(path), self.text, self.separator)
        if (above := len(grid.rows) - len(rows)) < 1:
            raise InputError(Message("regression.no_header", table=path, header=_HEADER.strip()))
        self.header = [name.strip().lower() for name in grid.rows[above - 1]]
        if "score" not in self.header:
            raise InputError(Message("regression.not_csv", table=path))
        self.rows = list(zip(rows, cell_spans(self.text, grid)[above:], strict=True))

    def quoted(self, text: str) -> str:
        needs_quotes = set(text) & {self.separator, '"', "\n"}
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    def save(self) -> None:
        try:
            data = self.text.encode(self._encoding, "surrogateescape")
        except UnicodeError:
            raise InputError(Message("regression.narrow_encoding", table=self._path)) from None
        write_atomically(self._path.resolve(), data)
