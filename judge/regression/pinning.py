"""Adding a row to a table of reference scores."""

import os
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.checking.check_options import CHECK_OPTIONS, CheckOptions
from judge.data.catalog import BUNDLED, DEFAULT_DATASET
from judge.evaluation.api import RUN_OPTIONS
from judge.messages import Message
from judge.regression.rerun import FreshScore, Rerun
from judge.regression.row_options import write_options
from judge.regression.score_table import CHECK, ReferenceScore, append_row, read_rows
from judge.support.declarations import options_of
from judge.support.errors import InputError
from judge.support.kinds import File
from judge.support.spelling import option

PIN_OPTIONS = (*RUN_OPTIONS, *options_of(CheckOptions))


def new_row(
    table: Path, submission: str, dataset: str | None, is_check: bool, **values: Any
) -> ReferenceScore:
    """A row with no score yet. It pins a check if it has any option that only a check has."""
    given = [each for each in PIN_OPTIONS if each.name in values]
    if is_check or any(each not in RUN_OPTIONS for each in given):
        others = [each.name for each in given if each not in CHECK_OPTIONS]
        if name := "dataset" if dataset else next(iter(others), None):
            raise InputError(Message("regression.not_for_a_check", name=option(name)))
        dataset = CHECK
    else:
        dataset = _from_table(dataset or DEFAULT_DATASET, table, BUNDLED)
    for each in given:
        if isinstance(each.kind, File):
            values[each.name] = _from_table(values[each.name], table, each.kind.words)
    submission = _from_table(submission, table)
    return ReferenceScore(submission, dataset, write_options(values, PIN_OPTIONS), "")


def pin(table: Path, row: ReferenceScore, accept_failures: bool) -> FreshScore:
    """Run the row, and add it with its score. One that fails is added only if that is accepted."""
    rerun = Rerun(row, table.parent)
    old_rows = read_rows(table) if table.exists() else []
    alike = (old for old in old_rows if old.submission == row.submission)
    if any(Rerun(old, table.parent).arguments == rerun.arguments for old in alike):
        raise InputError(Message("regression.pinned_already", table=table))
    fresh = rerun.fresh_score()
    if accept_failures or not fresh.fault:
        append_row(table, replace(row, score=fresh.score))
    return fresh


def _from_table(name: str, table: Path, built_in: Container[str] = ()) -> str:
    """A path as the table must give it. What is no path is a built-in name."""
    if name in built_in or not os.path.lexists(name):
        return name
    path = Path(os.path.relpath(name, table.parent)).as_posix()
    return f"./{path}" if path.isidentifier() else path
