"""From the SUBMISSION that a command is given to the code that it runs."""

import os
from dataclasses import replace
from pathlib import Path

from judge.messages import Message
from judge.submission.source import CALC_SCORE, Function, Submission, cannot_read, max_bytes
from judge.support.bundled import SUBMISSIONS
from judge.support.errors import InputError
from judge.support.text import suggestion


def built_in_names() -> list[str]:
    return sorted(path.stem for path in SUBMISSIONS.glob("*.py") if path.stem != "starter")


def read_submission(source: str | os.PathLike[str], function: Function = CALC_SCORE) -> Submission:
    """Read one file alone, one student's folder or zip, or a built-in criterion by its name."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(Message("submission.not_code", type=type(source).__name__))
    path = Path(source)
    try:
        if os.fspath(source) == path.stem and not path.exists():
            return _built_in(path.name, function)
        if path.is_dir() or path.suffix.lower() == ".zip":
            return _first_candidate(path, function)
        with path.open("rb") as file:
            data = file.read(max_bytes(path.name) + 1)
    except OSError as error:
        raise InputError(cannot_read(path, error)) from None
    if len(data) > max_bytes(path.name):
        raise InputError(Message("submission.too_large", name=path, mib=max_bytes(path.name) >> 20))
    return Submission(str(path), path.name, {path.name: data}, function)


def _built_in(name: str, function: Function) -> Submission:
    if name not in built_in_names():
        unknown = Message("submission.unknown", name=name)
        raise InputError(Message.joined(unknown, suggestion(name, built_in_names())))
    if function.takes_labels:
        raise InputError(Message("submission.not_an_impurity", name=name))
    return replace(read_submission(SUBMISSIONS / f"{name}.py"), name=name)


def _first_candidate(path: Path, function: Function) -> Submission:
    from judge.submission.work import read_work  # One file alone is spared these imports.

    work = read_work(path)
    if work.reason:
        raise InputError(Message("submission.unusable", name=path, cause=work.reason))
    first, *others = work.candidates(function)
    notes = work.notes
    if passed_over := [other.name for other in others if not other.in_run_order]:
        notes = (Message("submission.judged_one", name=first.name, others=passed_over), *notes)
    return replace(first, name=str(path), notes=notes)
