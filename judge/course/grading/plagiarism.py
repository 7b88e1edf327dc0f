"""Spotting a copy of an answer that ships with the judge, or of the teacher's solution.

Code is compared as overlapping runs of tokens, without comments, layout, type annotations or the
names that its author chose. It is never parsed: a stranger's file could crash the parser.
"""

import keyword
import re
from functools import cache
from pathlib import Path

from judge.submission.source import Submission, read_submission
from judge.support.bundled import SUBMISSIONS

_RUN_TOKENS = 10
_SHARE = 0.7
_LEAST_RUNS = 40
"""Two short answers can be alike by chance."""
_MAX_BYTES = 64 << 10

_IGNORED = re.compile(
    r'''""".*?("""|\Z)|\'\'\'.*?(\'\'\'|\Z)|#[^\n]*'''
    r"|(:|->) ?(list|tuple|int|float)(\[[\w\[\], .]{0,40}\])?(?= ?[,)=:])"
    r"|, ?strict=True",
    re.DOTALL,
)
_TOKEN = re.compile(r"\.?\w+|\S")
_MEANINGFUL = {*keyword.kwlist, "len", "sum", "zip", "max", "map", "range", "log2"}

_Runs = frozenset[tuple[str, ...]]


def copy_flags(submission: Submission, solution: Path | None) -> tuple[str, ...]:
    runs = _runs(submission)
    for name, original in _originals(solution).items():
        # Either may be the longer: a copy is trimmed as often as it is padded.
        if len(runs & original) >= max(_LEAST_RUNS, _SHARE * min(len(runs), len(original))):
            return (f"Looks like a copy of {name}.",)
    return ()


@cache
def _originals(solution: Path | None) -> dict[str, _Runs]:
    paths = {
        f"the judge's own submissions/{path.relative_to(SUBMISSIONS).as_posix()}": path
        for path in sorted(SUBMISSIONS.rglob("*.py"))
    }
    paths |= {"the reference solution": solution} if solution else {}
    return {name: _runs(read_submission(path)) for name, path in paths.items()}


def _runs(submission: Submission) -> _Runs:
    entry_first = {submission.entry: b"", **submission.files}
    code = b"\n".join(entry_first.values())
    text = _IGNORED.sub(" ", code[:_MAX_BYTES].decode(errors="replace"))
    tokens = [
        "name" if token.isidentifier() and token not in _MEANINGFUL else token
        for token in _TOKEN.findall(text)
    ]
    return frozenset(zip(*(tokens[start:] for start in range(_RUN_TOKENS)), strict=False))
