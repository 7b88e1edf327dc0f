"""Running a row of reference scores again, and saying whether its score has moved."""

import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.checking.check import check
from judge.checking.check_options import CHECK_OPTIONS
from judge.data.catalog import BUNDLED
from judge.evaluation.api import RUN_OPTIONS, evaluate
from judge.evaluation.progress import NOBODY
from judge.language.translation import _
from judge.messages import Message
from judge.regression.row_options import read_options
from judge.regression.score_table import CHECK, ReferenceScore, read_rows
from judge.submission.read import built_in_names
from judge.support.errors import InputError, JudgeError
from judge.support.kinds import File
from judge.verdicts import Fault, Verdict
from judge.verdicts.fault_text import fault_text
from judge.verdicts.result import Result


@dataclass(frozen=True)
class FreshScore:
    row: ReferenceScore
    score: str
    """The precision as the judge prints it, or the verdict if there is none."""
    fault: Fault | None

    @property
    def moved(self) -> bool:
        return self.score != self.row.score

    @property
    def fails_anew(self) -> bool:
        """Whether it fails although the table records no failure."""
        return bool(self.fault) and self.row.score not in set(Verdict) - {Verdict.OK}

    def __str__(self) -> str:
        recorded = self.row.score or _("no score")
        change = f"{self.row}: {recorded} -> {self.score}"
        return f"{change}\n{fault_text(self.fault)}" if self.fault else change

    def as_json(self) -> dict[str, Any]:
        now = {"recorded": self.row.score, "score": self.score, "moved": self.moved}
        return vars(self.row) | now | {"message": str(self.fault.message) if self.fault else ""}


class Rerun:
    """A row that is ready to run. Raises InputError if its options are bad."""

    def __init__(self, row: ReferenceScore, folder: Path) -> None:
        """`folder` is the table's, where its paths start."""
        self.row, self._folder = row, folder
        options = CHECK_OPTIONS if row.dataset == CHECK else RUN_OPTIONS
        try:
            values = read_options(row.options, options)
        except InputError as error:
            place = Message("regression.bad_options", row=row.description)
            raise InputError(Message.joined(place, error.message)) from None
        for each in options:
            if isinstance(each.kind, File) and each.name in values:
                values[each.name] = self._located(values[each.name], each.kind.words)
        values["submission"] = self._located(row.submission, built_in_names())
        if row.dataset != CHECK:
            values["dataset"] = self._located(row.dataset, BUNDLED)
        self.arguments = values
        """For `check` or `evaluate`."""

    def fresh_score(self) -> FreshScore:
        result: Result
        if self.row.dataset == CHECK:
            result, precision = check(**self.arguments), None
        else:
            result = evaluate(**self.arguments, cores=1, listener=NOBODY)
            precision = result.precision
        if result.fault and result.verdict == Verdict.IE:
            place = Message("regression.not_run", row=self.row.description)
            raise JudgeError(Message.joined(place, result.fault.message))
        score = str(result.verdict) if precision is None else f"{precision:.2f}"
        return FreshScore(self.row, score, result.fault)

    def _located(self, name: str, built_in: Container[str]) -> str:
        if name == "-":
            raise InputError(Message("regression.piped_dataset"))
        if name in built_in or self._folder == Path():
            return name
        return os.path.normpath(self._folder.resolve() / name)


def read_reruns(table: Path) -> list[Rerun]:
    if not (rows := read_rows(table)):
        raise InputError(Message("regression.no_rows", table=table))
    return [Rerun(row, table.parent) for row in rows]
