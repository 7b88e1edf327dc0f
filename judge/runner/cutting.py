"""Smaller versions of a submission, which hold only what its function needs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from judge.runner.code_text import ask_parser, texts_of
from judge.submission.source import Submission, text_of
from judge.support.text import listed
from judge.verdicts import Failure, Fault

_MAX_REPORT_BYTES = 2000


class CutVersion(NamedTuple):
    job: dict[str, Any]
    """What changes in the worker's job."""
    left_out: str
    """Such as `lines 3, 20-45 of answer.py`, or nothing."""


def cut_versions(submission: Submission) -> list[CutVersion]:
    """Give what the function may need and then, if that is less, what it surely needs."""
    names = submission.function.names()
    versions = ask_parser(
        "cutting.cut", texts_of(submission), submission.entry, names, submission.in_run_order
    )
    return [_version(files) for files in versions]


def cut_cpp(submission: Submission, as_written: Fault) -> Submission | None:
    """Give it without the functions that are not needed, if it has any, and with a note."""
    text, (wanted,) = text_of(submission.files[submission.entry]), submission.function.names(True)
    try:
        text, left_out = ask_parser("cpp.cut_cpp", text, wanted)
    except Failure:
        return None
    files = {**submission.files, submission.entry: text.encode()}
    note = _left_out_note(submission, as_written, listed([f"{name}()" for name in left_out]))
    return replace(submission, files=files, notes=(note,)) if left_out else None


def cut_notes(
    submission: Submission, as_written: Fault | None, version: CutVersion, load_report: bytes
) -> tuple[str, ...]:
    """Say what was left out of a script, and which needed statements failed all the same."""
    failed = load_report[:_MAX_REPORT_BYTES].decode(errors="replace").splitlines()
    if as_written is None:
        return tuple(failed)
    news = [note for note in failed if as_written.message not in note]
    return _left_out_note(submission, as_written, version.left_out), *news


def _left_out_note(submission: Submission, as_written: Fault, left_out: str) -> str:
    reason = as_written.message.partition("\n")[0][:200]
    return (
        f"{submission.entry} does not load as written ({reason}), so only what the function "
        "needs was run" + (f". Left out: {left_out}" if left_out else "")
    )


def _version(files: Mapping[str, Mapping[str, Any]]) -> CutVersion:
    job = {
        "files": {name: file["shown"].encode() for name, file in files.items()},
        "statements": {name: file["statements"] for name, file in files.items()},
    }
    spans = {name: file["left_out"] for name, file in files.items() if file["left_out"]}
    left_out = [f"{_lines(each)} of {name}" for name, each in spans.items()]
    return CutVersion(job, listed(left_out, separator="; "))


def _lines(spans: Sequence[Sequence[int]]) -> str:
    shown = [f"{first}-{last}" if last > first else str(first) for first, last in spans]
    return f"line {shown[0]}" if spans[0][0] == spans[-1][-1] else f"lines {listed(shown, most=8)}"
