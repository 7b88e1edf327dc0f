"""Rerunning a whole table of reference scores, and writing down those that moved."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.language.translation import _, ngettext
from judge.regression.rerun import FreshScore, Rerun, read_reruns
from judge.regression.score_table import DEFAULT_TABLE, ReferenceScore, write_scores
from judge.support.bundled import SUBMISSIONS
from judge.support.errors import JudgeError
from judge.support.machine import core_count
from judge.support.parallel import Lost, in_parallel

JSON_FORMAT = 1


@dataclass
class Verification:
    table: Path
    is_own: bool
    """It is the judge's own table, since no other was named or found."""
    scores: list[FreshScore]
    written: set[ReferenceScore] | None = None
    """None unless the table was to be updated."""

    @property
    def moved(self) -> list[FreshScore]:
        return [each for each in self.scores if each.moved]

    @property
    def unsettled(self) -> list[FreshScore]:
        """The scores that still differ from the table's."""
        return [each for each in self.moved if each.row not in (self.written or ())]

    def update(self, accept_failures: bool) -> None:
        wanted = [each for each in self.moved if accept_failures or not each.fails_anew]
        scores = {each.row: each.score for each in wanted}
        self.written = write_scores(self.table, scores) if scores else set()

    def as_json(self) -> dict[str, Any]:
        written = self.written or ()
        rows = [each.as_json() | {"updated": each.row in written} for each in self.scores]
        head = {"format": JSON_FORMAT, "table": str(self.table)}
        return head | {"moved": len(self.moved), "rows": rows}

    def __str__(self) -> str:
        total = (
            _("{moved} of {count} scores moved in the judge's own table, {table}.")
            if self.is_own
            else _("{moved} of {count} scores moved in {table}.")
        )
        lines = [str(each) for each in self.moved]
        lines.append(total.format(moved=len(self.moved), count=len(self.scores), table=self.table))
        if count := len(self.moved) - len(self.unsettled):
            updated = ngettext("Updated {count} score.", "Updated {count} scores.", count)
            lines.append(updated.format(count=count))
        if self.written is not None and (count := sum(each.fails_anew for each in self.unsettled)):
            kept = ngettext(
                "Did not record {count} new failure. To do so, add --accept-failures.",
                "Did not record {count} new failures. To do so, add --accept-failures.",
                count,
            )
            lines.append(kept.format(count=count))
        return "\n".join(lines)


def verify(table: Path | None, on_progress: Callable[[float], None]) -> Verification:
    """By default the table in this folder or, if there is none, the judge's own."""
    is_own = table is None and not DEFAULT_TABLE.exists()
    table = SUBMISSIONS / DEFAULT_TABLE if is_own else table or DEFAULT_TABLE
    reruns = read_reruns(table)
    scores: dict[Rerun, FreshScore] = {}
    for rerun, score in in_parallel(Rerun.fresh_score, reruns, core_count()):
        if isinstance(score, Lost):
            raise JudgeError(score.message)
        scores[rerun] = score
        on_progress(len(scores) / len(reruns))
    return Verification(table, is_own, [scores[rerun] for rerun in reruns])
